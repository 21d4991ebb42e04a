import { closest } from "fastest-levenshtein";

/** A fault in what the user gave. Its message names the place, the value and the remedy. */
export class InputError extends Error {
  override readonly name = "InputError";
}

/** Tests by name, because an error that crossed a thread has lost its class. */
export function isInputError(error: unknown): error is Error {
  return error instanceof Error && error.name === "InputError";
}

/** An input error with its place put in front. Any other error comes back as it is. */
export function withPlace(error: unknown, place: string): unknown {
  return isInputError(error) ? new InputError(`${place}: ${error.message}`) : error;
}

const MOST_NAMES_LISTED = 20;

/** An error for a name that is not among `known`, offering the nearest one. */
export function unknownName(kind: string, name: string, known: readonly string[], place?: string): InputError {
  const start = `${place ? `${place}: there` : "There"} is no ${kind} "${name}".`;
  if (known.length === 0) return new InputError(start);
  const lowered = known.map((candidate) => candidate.toLowerCase());
  const nearest = known[lowered.indexOf(closest(name.toLowerCase(), lowered))];
  const listed = known.slice(0, MOST_NAMES_LISTED).join(", ") + (known.length > MOST_NAMES_LISTED ? ", …" : "");
  return new InputError(`${start} Did you mean "${nearest}"? Choose from: ${listed}.`);
}
