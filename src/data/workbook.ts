import { unzipSync, zipSync } from "fflate";
import readXlsx from "read-excel-file/universal";
import { InputError, isInputError, unknownName } from "../support/errors.ts";
import type { InputFile } from "../support/result.ts";
import { GridReader } from "./grid.ts";
import { checkTableSize, pastLimit, TRIAL_LIMITS } from "./limits.ts";
import { foldText } from "./numerals.ts";
import type { ReadOptions, Sheet } from "./sheet.ts";

type Worksheet = Awaited<ReturnType<typeof readXlsx>>[number];

/** The rows and columns that a sheet spans. The library fills them all in, however few cells hold anything. */
function span(xml: string): { rows: number; columns: number } {
  let [rows, columns] = [0, 0];
  for (const [, address, end] of xml.matchAll(
    /<(?:\w{1,20}:)?(?:c|row)\s(?:[^<>]*?\s)?r\s*=\s*["']([^"'<>]*)["']([^<>]*)/g,
  )) {
    const [, letters, digits] = /^([A-Z]*)(\d+)$/.exec(address) ?? [];
    if (digits === undefined) throw new Error(`the cell address "${address.slice(0, 20)}" is not valid`);
    rows = Math.max(rows, Number(digits));
    // A cell that closes at once has only a style.
    if (end.endsWith("/")) continue;
    let column = 0;
    for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
    columns = Math.max(columns, column);
  }
  return { rows, columns };
}

/** The workbook's XML, checked against the limits and packed again, so that the library sees only what was checked. */
function checkedArchive({ name, bytes }: InputFile): Uint8Array {
  let size = 0;
  const parts = unzipSync(bytes, {
    filter: (part) => {
      if (!/\.(xml|rels)$/.test(part.name)) return false;
      size += Math.max(part.originalSize, part.size);
      if (size <= TRIAL_LIMITS.workbookBytes) return true;
      throw pastLimit(`${name}, once decompressed,`, TRIAL_LIMITS.workbookBytes / 2 ** 20, "MB", "Save it as CSV.");
    },
  });
  let [allRows, allCells] = [0, 0];
  for (const part of Object.values(parts)) {
    const { rows, columns } = span(new TextDecoder().decode(part));
    allRows += rows;
    allCells += rows * columns;
    checkTableSize(name, allRows, 0);
    checkTableSize(name, 0, columns);
  }
  if (allCells > TRIAL_LIMITS.workbookCells)
    throw pastLimit(name, TRIAL_LIMITS.workbookCells, "cells", "Save it as CSV.");
  return zipSync(parts, { level: 0 });
}

function chooseSheet(name: string, sheets: Worksheet[], wanted: string | undefined): Worksheet | undefined {
  const names = (among: Worksheet[]): string[] => among.map(({ sheet }) => sheet);
  if (wanted !== undefined) {
    const found = sheets.find(({ sheet }) => foldText(sheet) === foldText(wanted)) ?? sheets[Number(wanted) - 1];
    if (!found) throw unknownName("sheet", wanted, names(sheets), name);
    return found;
  }
  // A sheet of notes has no row with a number beside another cell.
  const isDataRow = (row: unknown[]): boolean =>
    row.some((cell) => /^[-+\d.,]+$/.test(String(cell))) && row.filter((cell) => cell !== null).length > 1;
  const tables = sheets.filter(({ data }) => data.filter(isDataRow).length > 1);
  if (tables.length <= 1) return tables[0] ?? sheets.find(({ data }) => data.length > 0);
  throw new InputError(`${name} has several sheets with data: ${names(tables).join(", ")}. Choose one with --sheet.`);
}

const plainText = (cell: unknown): string => (cell instanceof Date ? (cell.toJSON() ?? "") : String(cell ?? ""));

/** Reads one sheet of an xlsx workbook. */
export async function readWorkbook(file: InputFile, { sheet, decimal }: ReadOptions): Promise<Sheet> {
  let sheets: Worksheet[];
  try {
    sheets = await readXlsx(checkedArchive(file).buffer as ArrayBuffer);
  } catch (error) {
    if (isInputError(error)) throw error;
    throw new InputError(
      `${file.name} is not a readable xlsx workbook (${(error as Error).message}). Save it as xlsx or CSV.`,
    );
  }
  const chosen = chooseSheet(file.name, sheets, sheet);
  const grid = new GridReader(file.name, { decimal, usualDecimal: "point" });
  // A cell's number is spelled with an exponent if its three decimals could pass for thousands.
  const text = (cell: unknown): string =>
    typeof cell === "number" && /\.\d{3}$/.test(String(cell)) ? `${cell}e0` : plainText(cell);
  for (const [index, row] of (chosen?.data ?? []).entries()) grid.add(row.map(text), index + 1);
  return grid.finish();
}
