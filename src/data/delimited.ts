import Papa from "papaparse";
import { InputError } from "../support/errors.ts";
import { GridReader } from "./grid.ts";
import { SAMPLE_ROWS } from "./header.ts";
import { pastLimit, TRIAL_LIMITS } from "./limits.ts";
import { looksNumeric } from "./numerals.ts";
import type { ReadOptions, Sheet } from "./sheet.ts";

const SPACES = " ";
/** In order of preference: a comma may be a decimal mark, and a space part of a label. */
const DELIMITERS = ["\t", ";", ",", "|", SPACES];
const SAMPLE_LENGTH = 2 ** 16;
const CHUNK_LENGTH = 2 ** 16;

const splitAtSpaces = (line: string): string[] =>
  (line.match(/"[^"]*"|\S+/g) ?? []).map((cell) => cell.replace(/^"(.*)"$/, "$1"));

function sampleRows(sample: string, delimiter: string): string[][] {
  if (delimiter === SPACES) return sample.split("\n", SAMPLE_ROWS).map(splitAtSpaces);
  return Papa.parse<string[]>(sample, { delimiter, newline: "\n", preview: SAMPLE_ROWS }).data;
}

/** The delimiter that splits the most rows into the same number of cells. Papa's own guess is misled by titles. */
function findDelimiter(text: string): string {
  const sample = text.slice(0, SAMPLE_LENGTH);
  const scores = DELIMITERS.map((delimiter) => {
    if (!sample.includes(delimiter)) return 0;
    const rows = sampleRows(sample, delimiter).filter((row) => row.length > 1);
    // Spaces after commas, or inside labels, are no delimiter.
    if (delimiter === SPACES && rows.at(-1)?.some((cell) => /[,;|]/.test(cell) && !looksNumeric(cell))) return 0;
    const counts = new Map<number, number>();
    for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
    return (rows.length + Math.max(0, ...counts.values())) * (delimiter === "\t" || delimiter === ";" ? 1.5 : 1);
  });
  const best = Math.max(...scores);
  return best > 0 ? DELIMITERS[scores.indexOf(best)] : ",";
}

/** Feeds whole rows to the grid a chunk at a time, so that no more than a chunk of cells is alive at once. */
function feedRows(name: string, text: string, delimiter: string, grid: GridReader, firstNumber: number): void {
  let number = firstNumber;
  let length = CHUNK_LENGTH;
  for (let start = 0; start < text.length; ) {
    const last = start + length >= text.length;
    const chunk = text.slice(start, last ? undefined : Math.max(start, text.lastIndexOf("\n", start + length)));
    const { data, errors } =
      delimiter === SPACES
        ? { data: chunk.split("\n").map(splitAtSpaces), errors: [] }
        : Papa.parse<string[]>(chunk, { delimiter, newline: "\n", fastMode: false });
    const [fault] = errors;
    if (!last && (chunk === "" || fault?.code === "MissingQuotes")) {
      if (length > TRIAL_LIMITS.rowLength) {
        const place = `${name}, row ${number + (fault?.row ?? 0)},`;
        throw pastLimit(place, TRIAL_LIMITS.rowLength, "characters", "Look for a quotation mark that is not closed.");
      }
      length *= 2;
      continue;
    }
    if (fault) {
      throw new InputError(
        `${name}, row ${number + (fault.row ?? 0)}: a quoted cell is not closed properly. Close it, and write a quotation mark inside a cell twice.`,
      );
    }
    for (const row of data) grid.add(row, number++);
    start += chunk.length + 1;
    length = CHUNK_LENGTH;
  }
}

/** Reads CSV, TSV, and text set apart by semicolons, bars or spaces. */
export function readDelimited(name: string, content: string, { decimal }: ReadOptions): Sheet {
  const lines = content.includes("\r") ? content.replace(/\r+\n|\r/g, "\n") : content;
  // Excel's way to state the delimiter.
  const stated = /^"?sep=([,;\t|])"?\n/i.exec(lines);
  const text = lines.slice(stated?.[0].length ?? 0);
  const delimiter = stated?.[1] ?? findDelimiter(text);
  const usualDecimal = delimiter === "," ? "point" : delimiter === ";" ? "comma" : undefined;
  const grid = new GridReader(name, { decimal, usualDecimal, spaced: delimiter === SPACES });
  feedRows(name, text, delimiter, grid, stated ? 2 : 1);
  return grid.finish();
}
