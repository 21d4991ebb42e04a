import { InputError } from "../support/errors.ts";
import { type Cells, CellsBuilder, pickCells, textInRow } from "./cells.ts";
import { settleDecimalMarks } from "./decimal-mark.ts";
import { extent, findLayout, isTotalsWord, type NumberedRow, type Row, SAMPLE_ROWS } from "./header.ts";
import { checkTableSize } from "./limits.ts";
import { type DecimalMark, foldText, isMissing, looksNumeric } from "./numerals.ts";
import type { Sheet, Skipped } from "./sheet.ts";
import { unfoldWideCounts } from "./wide-counts.ts";

export interface GridStyle {
  decimal?: DecimalMark;
  /** The mark that goes with the file's delimiter. */
  usualDecimal?: DecimalMark;
  /** Cells are set apart by spaces, so that a missing one shifts the rest. */
  spaced?: boolean;
}

const REASONS = {
  "title-rows": "above the table",
  "repeated-header": "repeating the header",
  "note-rows": "holding a note, units or totals",
} as const;

/** Turns rows of text, as they arrive from a text file or a workbook, into a sheet. */
export class GridReader {
  private sample: NumberedRow[] | undefined = [];
  private header: Row | undefined;
  private foldedHeader: Row = [];
  private builders: CellsBuilder[] = [];
  private readonly jumps: { row: number; offset: number }[] = [];
  private readonly skipped = new Map<string, Skipped>();
  /** In a jsPsych file, the column in which a space is the space bar. */
  private keyColumn = -1;
  private rowCount = 0;
  private emptyRows = 0;
  private lastOffset = 0;
  private lastFirstCell: string | undefined;

  constructor(
    private readonly place: string,
    private readonly style: GridStyle,
  ) {}

  add(row: Row, number: number): void {
    const length = extent(row);
    if (length === 0) checkTableSize(this.place, ++this.emptyRows, 0);
    else if (!this.sample) this.addToBody(row, length, number);
    else {
      checkTableSize(`${this.place}, row ${number},`, 0, length);
      if (this.sample.push({ row: row.slice(0, length + 1), number }) === SAMPLE_ROWS) this.start();
    }
  }

  finish(): Sheet {
    this.start();
    const { place, jumps, style } = this;
    const rowNumber = (row: number): number => row + (jumps.findLast((jump) => jump.row <= row)?.offset ?? 0);
    const columns = this.builders.map((_, index) => this.header?.[index]?.trim() ?? "");
    const read = this.builders.map((builder) => builder.finish(this.rowCount));
    let { rowCount } = this;
    while (rowCount > 1 && isTotalsRow(read, rowCount - 1)) rowCount--;
    for (let row = rowCount; row < this.rowCount; row++) this.skip("note-rows", rowNumber(row));
    const kept = rowCount < this.rowCount ? new Int32Array(rowCount).map((_, row) => row) : undefined;
    const written = read.map((cells, index) => ({
      cells: kept ? pickCells(cells, kept) : cells,
      marks: this.builders[index].marks,
      locate: (row: number) => `${place}, row ${rowNumber(row)}, column "${columns[index] || index + 1}"`,
    }));
    const cells = settleDecimalMarks(written, style.decimal, style.usualDecimal);
    return { columns, cells, rowCount, rowNumber, skipped: [...this.skipped.values()] };
  }

  private start(): void {
    const whole = this.sample !== undefined && this.sample.length < SAMPLE_ROWS;
    const wide = whole ? unfoldWideCounts(this.sample ?? []) : undefined;
    const sample = wide?.rows ?? this.sample;
    this.sample = undefined;
    for (const { number } of wide?.titles ?? []) this.skip("title-rows", number);
    for (const { number } of wide?.notes ?? []) this.skip("note-rows", number);
    if (!sample?.length) return;
    const { start, hasHeader } = findLayout(sample.slice(0, SAMPLE_ROWS).map(({ row }) => row));
    for (const { number } of sample.slice(0, start)) this.skip("title-rows", number);
    const body = sample.slice(hasHeader ? start + 1 : start);
    if (hasHeader) this.header = withRowNames(sample[start].row, body, this.style);
    this.foldedHeader = this.header?.slice(0, extent(this.header)).map(foldText) ?? [];
    if (this.foldedHeader.includes("trial_type")) this.keyColumn = this.foldedHeader.indexOf("response");
    const width = (this.header ?? sample[start].row).length;
    const pointOnly = (this.style.decimal ?? this.style.usualDecimal) === "point";
    this.builders = Array.from({ length: width }, () => new CellsBuilder(pointOnly));
    if (hasHeader && body.length > 1 && startsWithUnits(body.map(({ row }) => row))) {
      this.skip("note-rows", body.splice(0, 1)[0].number);
    }
    for (const { row, number } of body) this.addToBody(row, extent(row), number);
  }

  private skip(code: keyof typeof REASONS, firstRow: number): void {
    const entry = this.skipped.get(code) ?? { code, reason: REASONS[code], count: 0, firstRow };
    entry.count++;
    this.skipped.set(code, entry);
  }

  private addToBody(row: Row, length: number, number: number): void {
    const { builders, rowCount } = this;
    const fault = this.notData(row, length, number);
    if (fault) {
      this.skip(fault, number);
      return;
    }
    if (length > builders.length || (this.style.spaced && length < builders.length)) {
      const remedy = this.style.spaced
        ? "Write NaN for a missing value, and put quotes around text with spaces."
        : "Put quotes around cells that hold the delimiter, such as numbers with a decimal comma.";
      throw new InputError(
        `${this.place}, row ${number} has ${length} cells, but the table has ${builders.length} columns. ${remedy}`,
      );
    }
    checkTableSize(this.place, rowCount + 1, builders.length);
    for (let column = 0; column < length; column++) builders[column].setText(rowCount, row[column]);
    if (this.keyColumn >= 0 && row[this.keyColumn] === " ") builders[this.keyColumn].setValue(rowCount, " ");
    if (number - rowCount !== this.lastOffset) {
      this.lastOffset = number - rowCount;
      this.jumps.push({ row: rowCount, offset: this.lastOffset });
    }
    this.rowCount++;
  }

  private notData(row: Row, length: number, number: number): keyof typeof REASONS | undefined {
    const { foldedHeader } = this;
    if (length === 1 && this.builders.length > 2 && !looksNumeric(row[0].trim())) return "note-rows";
    // Trials mostly start as the last did, or with a digit, which spares the tests below.
    if (row[0] !== "" && (row[0] === this.lastFirstCell || (row[0][0] >= "0" && row[0][0] <= "9"))) return undefined;
    const first = row[0].trim();
    if (first.startsWith("# ")) return "note-rows";
    if (foldedHeader.length > 0 && foldedHeader.every((name, index) => name === foldText(row[index] ?? ""))) {
      return "repeated-header";
    }
    if (length === foldedHeader.length && foldedHeader.includes(foldText(row[length - 1]))) {
      if (row.slice(0, length).every((cell) => foldedHeader.includes(foldText(cell)))) {
        throw new InputError(
          `${this.place}, row ${number} repeats the header in another order. Give each table as a file of its own.`,
        );
      }
    }
    if (foldText(first) !== foldedHeader[0]) this.lastFirstCell = row[0];
    return undefined;
  }
}

/** R's write.table gives no name to its first column, which numbers the rows. */
function withRowNames(header: Row, body: readonly { row: Row }[], style: GridStyle): Row {
  const isRowName = ({ row }: { row: Row }, index: number): boolean =>
    row.length === header.length + 1 &&
    /^\d+$/.test(row[0]) &&
    (index === 0 || Number(row[0]) > Number(body[index - 1].row[0]));
  const shifted =
    (style.spaced || style.usualDecimal !== "point") && body.some(({ row }) => extent(row) > header.length);
  return shifted && body.length > 1 && body.every(isRowName) ? ["", ...header] : header;
}

/** Whether the first row has no number, words where the next has numbers, and no word that a trial has too. */
function startsWithUnits([first, ...trials]: readonly Row[]): boolean {
  const words = [...first.entries()].filter(([, cell]) => !isMissing(cell.trim()));
  const recurs = ([column, cell]: [number, string]): boolean => trials.some((row) => row[column] === cell);
  if (words.some(([, cell]) => looksNumeric(cell.trim())) || words.some(recurs)) return false;
  return words.some(([column]) => looksNumeric(trials[0][column]?.trim() ?? ""));
}

/** A row that starts with a word such as Total. If the word recurs in its column, it names a condition. */
function isTotalsRow(columns: readonly Cells[], row: number): boolean {
  const first = columns.find(({ codes }) => codes[row] !== 0);
  return first !== undefined && isTotalsWord(textInRow(first, row)) && first.codes.indexOf(first.codes[row]) === row;
}
