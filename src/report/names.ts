import type { Result } from "../analyses/analysis.ts";

export const REPORT_FILE = "report.html";
export const RESULT_FILE = "results.json";

export const resultJson = (result: Result): string => `${JSON.stringify(result)}\n`;

/** A name that is safe on every file system, whatever a subject or column is called. */
export function safeName(text: string): string {
  const signed = text.toLowerCase().replace(/(?<=[ =-])-(?=\d)/g, " minus ");
  return [...(signed.match(/[\p{L}\p{N}]+/gu) ?? ["unnamed"]).join("-")].slice(0, 60).join("");
}
