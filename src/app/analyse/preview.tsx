import type { JSX } from "preact";
import type { Inspection } from "../../analyses/inspect/describe.ts";
import { valuesText } from "../../analyses/inspect/present.ts";
import type { OptionInfo } from "../../analyses/options.ts";
import { WarningList } from "../../report/presentation-view.tsx";
import { formatCount } from "../../support/format.ts";
import { type FormValues, labelOf } from "../controls/form-values.ts";
import { roleOf, withRole } from "./settings.ts";

const SHOWN_ROWS = 3;

interface PreviewProps {
  inspection: Inspection;
  /** The options that name columns. */
  roles: readonly OptionInfo[];
  values: FormValues;
  onChange(values: FormValues): void;
}

function RoleChoice({ column, roles, values, onChange }: PreviewProps & { column: string }): JSX.Element {
  return (
    <select
      aria-label={`Role of ${column}`}
      value={roleOf(column, roles, values)}
      onChange={(event) => onChange(withRole(column, event.currentTarget.value, roles, values))}
    >
      <option value="">–</option>
      {roles.map(({ key }) => (
        <option key={key} value={key}>
          {labelOf(key)}
        </option>
      ))}
    </select>
  );
}

/** What was read: a line for each column, with its role and its first cells, and the rows that are left out. */
export function Preview(props: PreviewProps & { analysis: string }): JSX.Element {
  const { source, rowCount, columns, warnings, suggestions } = props.inspection;
  const preview = props.inspection.preview.slice(0, SHOWN_ROWS);
  const notes = suggestions.find(({ analysis }) => analysis === props.analysis)?.notes ?? [];
  return (
    <>
      <h1>{source}</h1>
      <p>
        {formatCount(rowCount, "row")}.{" "}
        {suggestions.length > 0 ? "Check the suggested roles" : "Give the columns their roles"}, then run the analysis.
      </p>
      {notes.map((note) => (
        <p key={note} class="notice">
          {note}
        </p>
      ))}
      <WarningList warnings={warnings} />
      <div class="table">
        <table>
          <thead>
            <tr>
              {["Column", "Role", "Values", "Empty", "First rows"].map((heading) => (
                <th
                  key={heading}
                  scope="col"
                  class={heading === "Empty" ? undefined : "text"}
                  colSpan={heading === "First rows" ? preview.length : 1}
                >
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {columns.map((column, i) => (
              <tr key={column.name}>
                <td class="text">
                  <b>{column.name}</b>
                </td>
                <td>
                  <RoleChoice {...props} column={column.name} />
                </td>
                <td class="text">{valuesText(column, 32)}</td>
                <td>{column.missing}</td>
                {preview.map((row, r) => (
                  <td key={r} class="text hint">
                    {row[i]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
