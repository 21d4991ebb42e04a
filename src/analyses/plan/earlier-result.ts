import { InputError } from "../../support/errors.ts";
import type { Host, Result } from "../analysis.ts";
import { openResult } from "../saved.ts";

/** A saved result, which must come from the named analysis. */
export async function readEarlierResult<Saved extends Result>(
  file: string,
  analysis: string,
  host: Host,
): Promise<Saved> {
  const { result } = await openResult(await host.readFile(file));
  if (result.analysis === analysis) return result as Saved;
  throw new InputError(
    `${file} is from cuekit ${result.analysis}. Give the results.json that cuekit ${analysis} --out writes.`,
  );
}
