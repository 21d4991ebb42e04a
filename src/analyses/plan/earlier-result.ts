import { InputError } from "../../support/errors.ts";
import type { InputFile } from "../../support/result.ts";
import { RESULT_FORMAT, RESULT_VERSION, type Result } from "../analysis.ts";

/** The saved result of `analysis`, which must hold these `lists`. */
export function readEarlierResult<Saved extends Result>(
  file: InputFile,
  analysis: string,
  lists: (keyof Saved)[],
): Saved {
  const remedy = `Give the results.json that cuekit ${analysis} --out writes.`;
  let saved: Saved | null;
  try {
    // Windows PowerShell saves redirected output as UTF-16.
    saved = JSON.parse(new TextDecoder(file.bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(file.bytes));
  } catch {
    throw new InputError(`${file.name} is not JSON. ${remedy}`);
  }
  if (saved?.format !== RESULT_FORMAT) throw new InputError(`${file.name} is not a result of cuekit. ${remedy}`);
  if (saved.analysis !== analysis) throw new InputError(`${file.name} is from cuekit ${saved.analysis}. ${remedy}`);
  if (saved.formatVersion > RESULT_VERSION) throw new InputError(`${file.name} needs a newer cuekit. Update it.`);
  const missing = lists.find((key) => !Array.isArray(saved[key]) || saved[key].length === 0);
  if (missing) throw new InputError(`${file.name} has no "${String(missing)}". ${remedy}`);
  return saved;
}
