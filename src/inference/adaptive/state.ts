import * as z from "zod";
import { InputError } from "../../support/errors.ts";

/** Raise this only together with code that opens the earlier versions: experiments in progress depend on it. */
export const STATE_VERSION = 1;

/** What a procedure saves. It holds no posterior: that is rebuilt by replaying the trials. */
export interface SavedState<Procedure extends string, Settings, Trial> {
  procedure: Procedure;
  version: typeof STATE_VERSION;
  settings: Settings;
  trials: Trial[];
}

/** A checked copy of `value`, with defaults filled in. */
export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, place: string): z.output<Schema> {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  const [{ path, message, input }] = error.issues;
  const given = ["number", "string"].includes(typeof input) ? ` (given: ${input})` : "";
  throw new InputError(`${place}${path.length ? `, ${z.core.toDotPath(path)}` : ""}: ${message}${given}.`);
}

function parseState(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("The saved state is not complete JSON. Save it with JSON.stringify(procedure).");
  }
}

/** Opens a saved state, as JSON text or already parsed. Its settings and trials are checked as they are replayed. */
export function openState<State extends SavedState<string, unknown, unknown>>(
  saved: State | string,
  procedure: State["procedure"],
): State {
  const schema = z.looseObject({
    procedure: z.literal(procedure, `expected "${procedure}"`),
    version: z.literal(STATE_VERSION, `this cuekit opens version ${STATE_VERSION}; use the cuekit that saved it`),
    settings: z.looseObject({}),
    trials: z.array(z.looseObject({})),
  });
  return checked(schema, typeof saved === "string" ? parseState(saved) : saved, "Saved state") as unknown as State;
}

/** 1 or 0. Anything else, such as the null of a missed trial or a key's name, must not count as "no". */
export function yesOrNo(response: unknown): 0 | 1 {
  if (response === 1 || response === true) return 1;
  if (response === 0 || response === false) return 0;
  const given = typeof response === "string" ? `"${response}"` : String(response);
  throw new InputError(`The response must be true, false, 1 or 0, but is ${given}. Do not record a missed trial.`);
}

/** The values along one axis of a grid. */
export const axisOf = <Value extends z.ZodType>(value: Value, remedy: string): z.ZodArray<Value> =>
  z
    .array(value)
    .min(2, `a list needs at least two values; ${remedy}`)
    .refine((values) => new Set(values).size === values.length, "a value is listed twice");
