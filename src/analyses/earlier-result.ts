import { InputError } from "../support/errors.ts";
import type { Analysis, Host, Result } from "./analysis.ts";
import { checkResult, parseResult } from "./stored.ts";

/** A saved result, which must come from this analysis. */
export async function readEarlierResult<Saved extends Result>(
  file: string,
  analysis: { name: string; present(result: Saved): unknown },
  host: Host,
): Promise<Saved> {
  const result = parseResult(await host.readFile(file));
  if (result.analysis !== analysis.name) {
    throw new InputError(
      `${file} is from cuekit ${result.analysis}. Give the results.json that cuekit ${analysis.name} --out writes.`,
    );
  }
  checkResult(result, analysis as Pick<Analysis, "present">, file);
  return result as Saved;
}
