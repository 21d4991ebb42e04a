import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../analyses/analysis.ts";
import type { Figure } from "../figures/figure.ts";
import { FigureView } from "../figures/figure-view.tsx";
import { cellText, type Presentation, type ResultTable, type Section, textColumns } from "../figures/presentation.ts";
import { formatCount } from "../support/format.ts";
import type { Warning } from "../support/result.ts";

/** A page grows slow with more. The CSV file has them all. */
const MOST_ROWS = 500;

/** What the app adds to the page that it shares with the report. */
export interface Interaction {
  figureActions(figure: Figure): ComponentChildren;
  tableActions(table: ResultTable): ComponentChildren;
}

export function CaptionedFigure({ figure, children }: { figure: Figure; children?: ComponentChildren }): JSX.Element {
  return (
    <figure>
      <FigureView figure={figure} />
      <figcaption>
        <b>{figure.title}.</b> {figure.caption} {children}
      </figcaption>
    </figure>
  );
}

export function TableView({ table, children }: { table: ResultTable; children?: ComponentChildren }): JSX.Element {
  const { title, columns, rows } = table;
  const classes = textColumns(table).map((isText) => (isText ? "text" : undefined));
  const cut = rows.length > MOST_ROWS ? ` (the first ${MOST_ROWS} of ${formatCount(rows.length, "row")})` : "";
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a table that scrolls must be reachable by keyboard
    <div class="table" tabIndex={0}>
      <table>
        <caption>
          <b>{title}</b>
          {cut} {children}
        </caption>
        <thead>
          <tr>
            {columns.map(({ name, label }, i) => (
              <th key={i} scope="col" class={classes[i]}>
                {label ?? name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS).map((row, r) => (
            <tr key={r}>
              {row.map((cell, i) => (
                <td key={i} class={classes[i]}>
                  {cellText(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function SectionView({ section, interaction }: { section: Section; interaction?: Interaction }): JSX.Element {
  const { title, text = [], figures = [], tables = [], detail } = section;
  // The app draws a folded section only once it is opened; the report has no script, and holds them all.
  const [drawn, setDrawn] = useState(!(detail && interaction));
  const content = drawn && (
    <>
      {text.map((paragraph, i) => (
        <p key={i}>{paragraph}</p>
      ))}
      {figures.map((figure, i) => (
        <CaptionedFigure key={i} figure={figure}>
          {interaction?.figureActions(figure)}
        </CaptionedFigure>
      ))}
      {tables.map((table, i) => (
        <TableView key={i} table={table}>
          {interaction?.tableActions(table)}
        </TableView>
      ))}
    </>
  );
  return detail ? (
    <details onToggle={() => setDrawn(true)}>
      <summary>{title}</summary>
      {content}
    </details>
  ) : (
    <section>
      <h2>{title}</h2>
      {content}
    </section>
  );
}

export function WarningList({ warnings }: { warnings: readonly Warning[] }): JSX.Element | null {
  return warnings.length === 0 ? null : (
    <details class="warnings" open={warnings.length <= 8}>
      <summary>{formatCount(warnings.length, "warning")}</summary>
      <ul>
        {warnings.map(({ message }, i) => (
          <li key={i}>{message}</li>
        ))}
      </ul>
    </details>
  );
}

/** The findings, the warnings, every section and the methods. */
export function PresentationView(props: {
  presentation: Presentation;
  result: Result;
  interaction?: Interaction;
}): JSX.Element {
  const { presentation, result, interaction } = props;
  return (
    <>
      <section class="findings">
        <h2>Findings</h2>
        {presentation.findings.map(({ heading, text }, i) => (
          <p key={i}>
            {heading && <b>{heading}: </b>}
            {text}
          </p>
        ))}
      </section>
      <WarningList warnings={result.warnings} />
      {presentation.sections.map((section, i) => (
        <SectionView key={i} section={section} interaction={interaction} />
      ))}
      {presentation.methods && <SectionView section={{ title: "Methods", text: [presentation.methods] }} />}
    </>
  );
}
