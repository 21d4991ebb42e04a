import * as z from "zod";
import { InputError } from "../support/errors.ts";
import type { InputFile } from "../support/result.ts";
import { type Analysis, RESULT_FORMAT, RESULT_VERSION, type Result } from "./analysis.ts";

/** What every stored run begins with. */
export const headerSchema = z.looseObject({
  cuekit: z.string(),
  analysis: z.string(),
  options: z.record(z.string(), z.unknown()),
  seed: z.number(),
  inputs: z.array(z.object({ name: z.string(), sha256: z.string() })),
});

const resultSchema = headerSchema.extend({
  warnings: z.array(z.looseObject({ code: z.string(), message: z.string() })),
});

/** Parses a JSON file that cuekit wrote, after checking its `format` and `formatVersion`. */
export function parseStored<Schema extends z.ZodType>(
  { name, bytes }: InputFile,
  { format, version, schema }: { format: string; version: number; schema: Schema },
): z.output<Schema> {
  const kind = format.replace("-", " ");
  let stored: { format?: unknown; formatVersion?: unknown } | null;
  try {
    stored = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new InputError(`${name} is not a ${kind}: it is not JSON in UTF-8, or it was cut short.`);
  }
  if (stored?.format !== format) throw new InputError(`${name} is not a ${kind}: its "format" is not "${format}".`);
  if (stored.formatVersion !== version) {
    throw new InputError(
      `${name} has format version ${stored.formatVersion}, and this cuekit reads version ${version}. Update cuekit.`,
    );
  }
  const fault = schema.safeParse(stored).error?.issues[0];
  if (fault) throw new InputError(`${name} is damaged at "${fault.path.join(".")}". ${fault.message}.`);
  return stored as z.output<Schema>;
}

/** A saved `results.json`, checked as far as all results are alike. */
export function parseResult(file: InputFile): Result {
  return parseStored(file, {
    format: RESULT_FORMAT,
    version: RESULT_VERSION,
    schema: resultSchema,
  }) as unknown as Result;
}

/** Checks the rest of a saved result by presenting it. `name` is its file's. */
export function checkResult(result: Result, analysis: Pick<Analysis, "present">, name: string): void {
  try {
    analysis.present(result);
  } catch (error) {
    throw new InputError(`${name} is damaged, and cannot be drawn (${(error as Error).message}). Run it again.`);
  }
}
