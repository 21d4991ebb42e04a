import type { DecimalMark } from "./numerals.ts";

/**
 * One column. A code from 0 up is an index into `texts`, where 0 is the empty text. A negative code `c` stands for
 * `numbers[~c]`, which spares a continuous column a string for each row.
 */
export interface Cells {
  codes: Int32Array;
  texts: readonly string[];
  numbers: Float64Array;
  /** Why the column cannot be read as numbers without being told the decimal mark. */
  doubt?: string;
}

/** Past this many different texts, a column holds measurements, whose spelling does not matter. */
const MOST_SPELLINGS = 4096;

/** Past this many, texts hardly repeat, and looking them up only costs time. */
const MOST_REMEMBERED = 2 ** 16;

/** A whole number of up to 15 digits, or a fraction that no thousands separator could explain. */
const UNMISTAKABLE = /^-?(0|[1-9]\d{0,14}|(0|\d{4,})[.,]\d+|\d+[.,](\d\d?|\d{4,}))$/;

function grown<Array extends Int32Array | Float64Array>(array: Array, length: number): Array {
  const larger = new (array.constructor as new (length: number) => Array)(Math.max(2 * array.length, length));
  larger.set(array);
  return larger;
}

/** Short numerals and codes are packed into a small integer, which a Map finds far sooner than a new string. */
function keyOf(text: string): string | number {
  if (text.length > 5) return text;
  let key = 0;
  for (let at = 0; at < text.length; at++) {
    const sixBits = text.charCodeAt(at) - 32;
    if (sixBits < 1 || sixBits > 63) return text;
    key = (key << 6) | sixBits;
  }
  return key;
}

/** Collects a column, row by row. Rows that are never set are empty. */
export class CellsBuilder {
  /** The decimal marks of the texts that were stored as numbers. */
  readonly marks = new Set<DecimalMark>();
  private codes = new Int32Array(16);
  private numbers = new Float64Array(0);
  private numberCount = 0;
  private readonly texts = [""];
  private readonly codeOf = new Map([[keyOf(""), 0]]);
  private lastText = "";
  private lastCode = 0;

  /** With `pointOnly`, no text is in doubt, since the decimal mark is known to be the point. */
  constructor(private readonly pointOnly = false) {}

  setText(row: number, text: string): void {
    if (text !== this.lastText) {
      this.lastText = text;
      this.lastCode = this.addMeasurement(text) ?? this.codeOf.get(keyOf(text)) ?? this.addText(text);
    }
    this.setCode(row, this.lastCode);
  }

  /** For formats with types. There a single space is no padding but jsPsych's name for the space bar. */
  setValue(row: number, value: number | string): void {
    if (typeof value === "string") this.setText(row, value === " " ? "space" : value);
    else if (Number.isFinite(value)) this.setCode(row, this.addNumber(value));
    else this.setText(row, Number.isNaN(value) ? "" : String(value));
  }

  finish(rowCount: number): Cells {
    const codes = new Int32Array(rowCount);
    codes.set(this.codes.subarray(0, rowCount));
    return { codes, texts: this.texts, numbers: this.numbers.slice(0, this.numberCount) };
  }

  private setCode(row: number, code: number): void {
    if (row >= this.codes.length) this.codes = grown(this.codes, row + 1);
    this.codes[row] = code;
  }

  private addNumber(value: number): number {
    if (this.numberCount === this.numbers.length) this.numbers = grown(this.numbers, 16);
    this.numbers[this.numberCount] = value;
    return ~this.numberCount++;
  }

  /** Stores the text as a number, if the column holds measurements and the text has only one reading. */
  private addMeasurement(spaced: string): number | undefined {
    if (this.texts.length <= MOST_SPELLINGS) return undefined;
    const text = spaced.trim();
    if (UNMISTAKABLE.test(text)) {
      const comma = text.includes(",");
      if (comma || text.includes(".")) this.marks.add(comma ? "comma" : "point");
      return this.addNumber(Number(comma ? text.replace(",", ".") : text));
    }
    const value = this.pointOnly && text.includes(".") ? Number(text) : Number.NaN;
    return Number.isFinite(value) ? this.addNumber(value) : undefined;
  }

  private addText(spaced: string): number {
    if (this.texts.length <= MOST_REMEMBERED) this.codeOf.set(keyOf(spaced), this.texts.length);
    return this.texts.push(spaced.trim()) - 1;
  }
}

export function textInRow({ codes, texts, numbers }: Cells, row: number): string {
  const code = codes[row];
  return code < 0 ? String(numbers[~code]) : texts[code];
}

/** Those rows alone, keeping only the values that they use. */
export function pickCells(cells: Cells, rows: Int32Array): Cells {
  const codes = new Int32Array(rows.length);
  const newCodes = new Int32Array(cells.texts.length);
  const texts = [""];
  const numbers = new Float64Array(cells.numbers.length > 0 ? rows.length : 0);
  let numberCount = 0;
  for (let index = 0; index < rows.length; index++) {
    const code = cells.codes[rows[index]];
    if (code < 0) {
      numbers[numberCount] = cells.numbers[~code];
      codes[index] = ~numberCount++;
    } else if (code > 0) {
      newCodes[code] ||= texts.push(cells.texts[code]) - 1;
      codes[index] = newCodes[code];
    }
  }
  return { codes, texts, numbers: numbers.subarray(0, numberCount), doubt: cells.doubt };
}

/** Columns end to end. A part without cells is that many empty rows. */
export function joinCells(parts: readonly { cells?: Cells; rowCount: number }[]): Cells {
  if (parts.length === 1 && parts[0].cells) return parts[0].cells;
  const codes = new Int32Array(parts.reduce((sum, { rowCount }) => sum + rowCount, 0));
  const numbers = new Float64Array(parts.reduce((sum, { cells }) => sum + (cells?.numbers.length ?? 0), 0));
  const codeOf = new Map([["", 0]]);
  let start = 0;
  let numberCount = 0;
  for (const { cells, rowCount } of parts) {
    if (cells) {
      const newCodes = cells.texts.map((text) => codeOf.get(text) ?? codeOf.set(text, codeOf.size).size - 1);
      for (let row = 0; row < rowCount; row++) {
        const code = cells.codes[row];
        codes[start + row] = code < 0 ? code - numberCount : newCodes[code];
      }
      numbers.set(cells.numbers, numberCount);
      numberCount += cells.numbers.length;
    }
    start += rowCount;
  }
  return { codes, texts: [...codeOf.keys()], numbers, doubt: parts.find(({ cells }) => cells?.doubt)?.cells?.doubt };
}
