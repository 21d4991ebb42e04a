import { InputError } from "../support/errors.ts";
import { formatCount } from "../support/format.ts";
import type { InputFile, Warning } from "../support/result.ts";
import { type Cells, joinCells } from "./cells.ts";
import { checkTableSize } from "./limits.ts";
import { foldText } from "./numerals.ts";
import { readSheet } from "./read-sheet.ts";
import type { ReadOptions, Sheet } from "./sheet.ts";
import { leftOutWarning, type Table } from "./table.ts";

interface NamedSheet extends Sheet {
  name: string;
}

/** Gives every column a name of its own, and drops those with neither name nor content. */
function nameColumns(name: string, sheet: Sheet, given: readonly string[] | undefined): NamedSheet {
  const used = sheet.cells.map((cells, index) => sheet.columns[index] !== "" || cells.codes.some((code) => code !== 0));
  const width = used.lastIndexOf(true) + 1;
  if (given && (given.length < width || given.length > used.length)) {
    throw new InputError(`${name} has ${formatCount(width, "column")}, but --column-names gives ${given.length}.`);
  }
  const seen = new Map<string, number>();
  const names = sheet.columns.map((own, index) => {
    const column = given?.[index] ?? (own || (sheet.columns.includes(`${index + 1}`) ? "unnamed" : `${index + 1}`));
    // PsychoPy and MATLAB tell `Response` from `response`, so only an exact repeat is renamed.
    const count = (seen.get(column) ?? 0) + 1;
    seen.set(column, count);
    return count === 1 ? column : `${column} (${count})`;
  });
  const kept = (_: unknown, index: number): boolean => used[index] || index < (given?.length ?? 0);
  return { ...sheet, name, columns: names.filter(kept), cells: sheet.cells.filter(kept) };
}

/** The shortest names that tell the files apart: without folder and extension, if that is enough. */
function fileLabels(names: readonly string[]): string[] {
  const stems = names.map((name) => name.replace(/\.\w+$/, ""));
  const bare = stems.map((stem) => stem.split(/[\\/]/).at(-1) as string);
  return [bare, stems].find((labels) => new Set(labels.map(foldText)).size === names.length) ?? [...names];
}

function fileCells(sheets: readonly NamedSheet[], starts: readonly number[], rowCount: number): Cells {
  const codes = new Int32Array(rowCount);
  for (const [index, start] of starts.entries()) codes.fill(index + 1, start, starts[index + 1]);
  return { codes, texts: ["", ...fileLabels(sheets.map(({ name }) => name))], numbers: new Float64Array(0) };
}

/** Each column with its cells in every sheet that has it. */
function matchColumns(sheets: readonly NamedSheet[]): { name: string; parts: (Cells | undefined)[] }[] {
  const matched = new Map<string, { name: string; parts: (Cells | undefined)[] }>();
  for (const [index, { columns, cells }] of sheets.entries()) {
    const folded = columns.map(foldText);
    for (const [at, name] of columns.entries()) {
      const key = folded.indexOf(folded[at]) === folded.lastIndexOf(folded[at]) ? folded[at] : name;
      const column = matched.get(key) ?? { name, parts: sheets.map(() => undefined) };
      column.parts[index] = cells[at];
      matched.set(key, column);
    }
    checkTableSize(sheets[index].name, 0, matched.size);
  }
  return [...matched.values()];
}

function sheetWarnings(sheets: readonly NamedSheet[]): Warning[] {
  const skipped = sheets.flatMap(({ name, skipped }) => skipped.map((entry) => ({ ...entry, name })));
  const leftOut = [...new Set(skipped.map(({ code }) => code))].map((code) => {
    const same = skipped.filter((entry) => entry.code === code);
    const count = same.reduce((sum, entry) => sum + entry.count, 0);
    return leftOutWarning(code, count, same[0].reason, `${same[0].name}, row ${same[0].firstRow}`);
  });
  const noted = sheets.find(({ note }) => note);
  return noted ? [...leftOut, { code: "part-of-file", message: `${noted.name}: ${noted.note}` }] : leftOut;
}

function joinSheets(sheets: readonly NamedSheet[]): Table {
  let rowCount = 0;
  const starts = sheets.map((sheet) => {
    rowCount += sheet.rowCount;
    return rowCount - sheet.rowCount;
  });
  const source = sheets[0].name + (sheets.length > 1 ? ` and ${formatCount(sheets.length - 1, "other file")}` : "");
  const matched = matchColumns(sheets);
  checkTableSize(source, rowCount, matched.length);
  const columns = matched.map(({ name }) => name);
  const cells = matched.map(({ parts }) =>
    joinCells(parts.map((part, index) => ({ cells: part, rowCount: sheets[index].rowCount }))),
  );
  columns.push(columns.some((name) => foldText(name) === "file") ? "source file" : "file");
  cells.push(fileCells(sheets, starts, rowCount));
  const warnings = sheetWarnings(sheets);
  const partial = matched.filter(({ parts }) => parts.includes(undefined));
  if (partial.length > 0) {
    const listed = partial
      .slice(0, 5)
      .map(({ name, parts }) => `"${name}" from ${sheets[parts.indexOf(undefined)].name}`);
    const message = `Some files lack columns that others have, so their cells there are empty: ${listed.join(", ")}${partial.length > 5 ? ", …" : "."}`;
    warnings.push({ code: "columns-differ", message });
  }
  const places = sheets.map(({ name, rowNumber }) => ({ name, rowNumber }));
  const locate = (row: number): string => {
    const index = starts.findLastIndex((start) => start <= row);
    return `${places[index].name}, row ${places[index].rowNumber(row - starts[index])}`;
  };
  return { source, columns, cells, rowCount, locate, warnings };
}

/**
 * Reads trial files (delimited text, xlsx, JSON, JSON Lines or MAT) into one table. Columns are matched by name, and
 * a last column, `file`, names the file of each row.
 */
export async function readTable(
  files: Iterable<InputFile> | AsyncIterable<InputFile>,
  options: ReadOptions = {},
): Promise<Table> {
  const sheets: NamedSheet[] = [];
  const names = new Set<string>();
  let rowCount = 0;
  for await (const file of files) {
    if (names.has(file.name)) throw new InputError(`${file.name} is given twice. Give each file once.`);
    names.add(file.name);
    const sheet = await readSheet(file, options);
    if (sheet.rowCount === 0) throw new InputError(`${file.name} holds no rows of data. Check it, or leave it out.`);
    rowCount += sheet.rowCount;
    checkTableSize(
      sheets.length > 0 ? `${file.name}, with the files before it,` : file.name,
      rowCount,
      sheet.cells.length,
    );
    sheets.push(nameColumns(file.name, sheet, options.columnNames));
  }
  if (sheets.length === 0) throw new InputError("Name at least one trial file.");
  return joinSheets(sheets);
}
