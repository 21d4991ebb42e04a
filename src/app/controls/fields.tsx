import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

interface Described {
  label: string;
  hint?: string;
}

interface Labelled {
  id: string;
  "aria-describedby"?: string;
}

/** A label, a control and a hint, tied together for screen readers. */
export function Field(
  props: Described & { shown?: string; children: (labelled: Labelled) => ComponentChildren },
): JSX.Element {
  const { label, hint, shown, children } = props;
  const id = useId();
  return (
    <div class="field">
      <label for={id}>
        {label}
        {shown !== undefined && <span class="shown">{shown}</span>}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <div class="hint" id={`${id}-hint`}>
          {hint}
        </div>
      )}
    </div>
  );
}

/** `choices` maps each value to its words. */
export function Select<Value extends string>(
  props: Described & { value: Value; choices: readonly (readonly [Value, string])[]; onChange(value: Value): void },
): JSX.Element {
  const { value, choices, onChange } = props;
  return (
    <Field label={props.label} hint={props.hint}>
      {(labelled) => (
        <select {...labelled} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
          {choices.map(([choice, words]) => (
            <option key={choice} value={choice}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

/** Several of `choices`, in the order in which they were added. */
export function OrderedChoice(
  props: Described & { value: readonly string[]; choices: readonly string[]; onChange(value: string[]): void },
): JSX.Element {
  const { value, choices, onChange } = props;
  return (
    <Field label={props.label} hint={props.hint}>
      {(labelled) => (
        <div class="row">
          {value.map((item) => (
            <button
              key={item}
              type="button"
              aria-label={`Remove ${item}`}
              onClick={() => onChange(value.filter((other) => other !== item))}
            >
              {item} ×
            </button>
          ))}
          <select {...labelled} value="" onChange={(event) => onChange([...value, event.currentTarget.value])}>
            <option value="">Add…</option>
            {choices
              .filter((choice) => !value.includes(choice))
              .map((choice) => (
                <option key={choice} value={choice}>
                  {choice}
                </option>
              ))}
          </select>
        </div>
      )}
    </Field>
  );
}

export function Slider(
  props: Described & {
    value: number;
    min: number;
    max: number;
    step: number;
    shown: string;
    onChange(value: number): void;
  },
): JSX.Element {
  const { label, hint, shown, onChange, ...range } = props;
  return (
    <Field {...{ label, hint, shown }}>
      {(labelled) => (
        <input
          {...labelled}
          {...range}
          type="range"
          aria-valuetext={shown}
          onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
        />
      )}
    </Field>
  );
}

export function Switch(props: Described & { value: boolean; onChange(value: boolean): void }): JSX.Element {
  return (
    <Field label={props.label} hint={props.hint}>
      {(labelled) => (
        <input
          {...labelled}
          type="checkbox"
          checked={props.value}
          onChange={(event) => props.onChange(event.currentTarget.checked)}
        />
      )}
    </Field>
  );
}

export function Tabs<Value extends string>(props: {
  value: Value;
  choices: readonly (readonly [Value, string])[];
  onChange(value: Value): void;
}): JSX.Element {
  return (
    <div class="row">
      {props.choices.map(([choice, words]) => (
        <button key={choice} type="button" aria-pressed={choice === props.value} onClick={() => props.onChange(choice)}>
          {words}
        </button>
      ))}
    </div>
  );
}

export function Alert({ message }: { message?: string }): JSX.Element | null {
  return message ? (
    <p class="alert" role="alert">
      {message}
    </p>
  ) : null;
}
