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
const CHUNK_LENGTH = 2 ** 14;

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

interface Chunk {
  rows: string[][];
  /** Characters that the rows take up, with the last line end. */
  used: number;
  faultyRow?: number;
}

/** The whole rows in some lines. Unless they are the file's last, they may stop inside a quoted cell. */
function parseLines(lines: string, delimiter: string, last: boolean): Chunk {
  if (lines === "") return { rows: [], used: 0 };
  const used = lines.length + 1;
  if (delimiter === SPACES) return { rows: lines.split("\n").map(splitAtSpaces), used };
  const config = { delimiter, newline: "\n", fastMode: false } as const;
  const { data: rows, errors } = Papa.parse<string[]>(lines, config);
  const [fault] = errors;
  if (last || fault?.code !== "MissingQuotes") return { rows, used, faultyRow: fault && (fault.row ?? 0) };
  if (!fault.row) return { rows: [], used: 0 };
  const whole = Papa.parse<string[]>(lines, { ...config, preview: fault.row });
  return { rows: whole.data, used: whole.meta.cursor };
}

/** Feeds whole rows to the grid a chunk at a time, so that no more than a chunk of cells is alive at once. */
function feedRows(name: string, text: string, delimiter: string, grid: GridReader, firstNumber: number): void {
  let number = firstNumber;
  let length = CHUNK_LENGTH;
  for (let start = 0; start < text.length; ) {
    const last = start + length >= text.length;
    const lines = text.slice(start, last ? undefined : Math.max(start, text.lastIndexOf("\n", start + length)));
    const { rows, used, faultyRow } = parseLines(lines, delimiter, last);
    if (faultyRow !== undefined) {
      throw new InputError(
        `${name}, row ${number + faultyRow}: a quoted cell is not closed properly. Close it, and write a quotation mark inside a cell twice.`,
      );
    }
    if (used === 0 && length >= TRIAL_LIMITS.rowLength) {
      const remedy = "Look for a quotation mark that is not closed.";
      throw pastLimit(`${name}, row ${number},`, TRIAL_LIMITS.rowLength, "characters", remedy);
    }
    for (const row of rows) grid.add(row, number++);
    start += used;
    length = used > 0 ? CHUNK_LENGTH : Math.min(2 * length, TRIAL_LIMITS.rowLength);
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
