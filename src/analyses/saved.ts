import type { InputFile } from "../support/result.ts";
import type { Analysis, Result } from "./analysis.ts";
import { loadAnalysis } from "./catalog.ts";
import { checkResult, parseResult } from "./stored.ts";

/** Opens a saved `results.json`, with the analysis that made it. */
export async function openResult(file: InputFile): Promise<{ analysis: Analysis; result: Result }> {
  const result = parseResult(file);
  const analysis = await loadAnalysis(result.analysis);
  checkResult(result, analysis, file.name);
  return { analysis, result };
}
