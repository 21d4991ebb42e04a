import type { JSX } from "preact";
import type { OptionInfo } from "../../analyses/options.ts";
import { Field, OrderedChoice, Select, Switch } from "./fields.tsx";
import { FileChoice } from "./file-drop.tsx";
import { type FormValue, type FormValues, itemsOf, labelOf } from "./form-values.ts";

interface FormProps {
  infos: readonly OptionInfo[];
  values: FormValues;
  onChange(key: string, value: FormValue): void;
  /** Choices that the schema cannot know, such as a table's columns. */
  choicesFor?: (info: OptionInfo) => readonly string[] | undefined;
  /** Takes a file that was chosen for an option. */
  onFile?: (file: File) => void;
}

/** Descriptions speak of flags, which the form shows under the same words. */
function hintOf({ description }: OptionInfo): string {
  return description.replace(/--([a-z-]+)/g, (_, flag: string) => `“${labelOf(flag.replaceAll("-", " "))}”`);
}

function OptionField({ info, values, onChange, choicesFor, onFile }: FormProps & { info: OptionInfo }): JSX.Element {
  const { key, role, list } = info;
  const [value, set] = [values[key], (next: FormValue): void => onChange(key, next)];
  const described = { label: labelOf(key), hint: hintOf(info) };
  const [items, fallback] = [itemsOf(value), itemsOf(info.default as FormValue)];
  if (info.type === "boolean") return <Switch {...described} value={Boolean(value ?? info.default)} onChange={set} />;
  const choices = choicesFor?.(info) ?? info.choices;
  if (choices && list)
    return (
      <OrderedChoice {...described} value={value === undefined ? fallback : items} choices={choices} onChange={set} />
    );
  if (choices) {
    const pairs = [...new Set([...(fallback.length > 0 ? [] : [""]), ...choices, ...items])].map(
      (choice) => [choice, choice || "–"] as const,
    );
    return <Select {...described} value={items[0] ?? fallback[0] ?? ""} choices={pairs} onChange={set} />;
  }
  const take = ([file]: File[]): void => {
    onFile?.(file);
    set(file.name);
  };
  return (
    <Field {...described}>
      {(labelled) => {
        if (role === "assignments") {
          return (
            <textarea
              {...labelled}
              rows={2}
              placeholder="one on each line"
              value={items.join("\n")}
              onInput={(event) => set(event.currentTarget.value)}
            />
          );
        }
        return (
          <>
            <input
              {...labelled}
              type="text"
              placeholder={fallback.join(", ")}
              value={items.join(", ")}
              onInput={(event) => set(event.currentTarget.value)}
            />
            {role === "file" && <FileChoice label={`Choose a ${described.label.toLowerCase()} file`} onFiles={take} />}
          </>
        );
      }}
    </Field>
  );
}

/** A field for each option of an analysis. Those that are not `main` are folded under `more`. */
export function OptionForm({
  main,
  more = "More options",
  ...props
}: FormProps & { main: readonly string[]; more?: string }): JSX.Element {
  const infos = props.infos.filter(({ role }) => role !== "output");
  const fields = (shown: boolean): JSX.Element[] =>
    infos
      .filter(({ key }) => main.includes(key) === shown)
      .map((info) => <OptionField key={info.key} {...props} info={info} />);
  const folded = fields(false);
  return (
    <>
      {fields(true)}
      {folded.length > 0 && (
        <details>
          <summary>{more}</summary>
          {folded}
        </details>
      )}
    </>
  );
}
