import { InputError, unknownName } from "../../support/errors.ts";
import { CellsBuilder } from "../cells.ts";
import { GridReader } from "../grid.ts";
import { checkTableSize } from "../limits.ts";
import { foldText } from "../numerals.ts";
import type { Sheet } from "../sheet.ts";
import { elementCount, type MatValue, plainNumber } from "./value.ts";

type Scalar = number | string;

/** A variable or field seen as rows and columns. */
interface Block {
  /** As in `results.resp`. */
  path: string;
  rows: number;
  columns: number;
  at(row: number, column: number): Scalar;
  /** A cell array, whose first row may be a header. */
  mixed?: boolean;
}

/** NaN for an empty array; undefined for more than one value. */
function scalarOf(value: MatValue): Scalar | undefined {
  if (value.kind === "text") return value.rows.length <= 1 ? (value.rows[0] ?? "") : undefined;
  if (value.kind === "cell") return value.items.length === 1 ? scalarOf(value.items[0]) : undefined;
  if (value.kind !== "numbers" || value.data.length > 1) return undefined;
  return value.data.length === 0 ? Number.NaN : plainNumber(value.data, 0);
}

/** Trials run down the rows, unless the array is a row vector or far wider than it is tall. */
function arrayBlock(path: string, shape: readonly number[], element: (index: number) => Scalar): Block[] {
  const sizes = shape.filter((size) => size !== 1);
  if (sizes.length > 2 || elementCount(shape) === 0) return [];
  const [height = 1, width = 1] = sizes;
  return width > 4 * height && width >= 20
    ? [{ path, rows: width, columns: height, at: (row, column) => element(row * height + column) }]
    : [{ path, rows: height, columns: width, at: (row, column) => element(column * height + row) }];
}

/** One value for each trial, as in a field of a struct array or a cell vector. */
function listBlocks(path: string, items: readonly MatValue[]): Block[] {
  if (items.length > 0 && items.every((item) => item.kind === "struct")) {
    const fields = items.map((item) => item.fields);
    if (fields.some((own) => own.size !== fields[0].size)) return [];
    return [...fields[0].keys()].flatMap((name) => {
      const values = fields.map((own) => own.get(name));
      if (!values.every((value) => value?.length === 1)) return [];
      return listBlocks(`${path}.${name}`, values.flat() as MatValue[]);
    });
  }
  const scalars = items.map(scalarOf);
  return scalars.includes(undefined) ? [] : arrayBlock(path, [items.length], (index) => scalars[index] as Scalar);
}

function blocksOf(path: string, value: MatValue): Block[] {
  switch (value.kind) {
    case "numbers":
      return arrayBlock(path, value.shape, (index) => plainNumber(value.data, index));
    case "text":
      return arrayBlock(path, [value.rows.length], (index) => value.rows[index]);
    case "struct":
      return [...value.fields].flatMap(([name, items]) =>
        items.length === 1 ? blocksOf(`${path}.${name}`, items[0]) : listBlocks(`${path}.${name}`, items),
      );
    case "cell": {
      const { shape, items } = value;
      if (items.length === 1) return blocksOf(path, items[0]);
      if (shape.includes(items.length)) return listBlocks(path, items);
      return arrayBlock(path, shape, (index) => scalarOf(items[index]) ?? "").map((block) => ({
        ...block,
        mixed: true,
      }));
    }
    default:
      return [];
  }
}

const leafOf = ({ path }: Block): string => path.slice(path.lastIndexOf(".") + 1);
const widthOf = (blocks: readonly Block[]): number => blocks.reduce((sum, { columns }) => sum + columns, 0);
const listed = (blocks: readonly Block[]): string =>
  blocks
    .slice(0, 8)
    .map(({ path, rows, columns }) => `${path} (${rows}×${columns})`)
    .join(", ") + (blocks.length > 8 ? ", …" : "");

function namedBlocks(name: string, blocks: Block[], variable: string): Block[] {
  const wanted = variable.split(",").map((typed) => {
    const prefix = `${foldText(typed)}.`;
    const found = blocks.filter(({ path }) => foldText(`${path}.`).startsWith(prefix));
    const known = blocks.map(({ path }) => path);
    if (found.length === 0) throw unknownName("readable variable", typed, known, name);
    return found;
  });
  return [...new Set(wanted.flat())];
}

/** The arrays of equal length that make up the largest table. */
function trialBlocks(name: string, blocks: readonly Block[]): Block[] {
  const byLength = new Map<number, Block[]>();
  for (const block of blocks) {
    if (block.rows > 1) (byLength.get(block.rows) ?? byLength.set(block.rows, []).get(block.rows))?.push(block);
  }
  const size = (group: Block[]): number => (widthOf(group) > 1 ? group[0].rows * widthOf(group) : 0);
  const [best, next] = [...byLength.values()].sort((a, b) => size(b) - size(a));
  if (!best) {
    throw new InputError(
      `${name} holds no vectors or matrices of trials. If it holds a table or other object, export that with writetable.`,
    );
  }
  const matrices = best.filter(({ columns }) => columns > 1);
  const alike = next && widthOf(next) === widthOf(best) && next.length === best.length;
  if (alike || (matrices.length > 1 && matrices.length === best.length)) {
    const found = listed(alike ? [...best.slice(0, 4), ...next] : best);
    throw new InputError(
      `${name} holds several tables: ${found}. Choose with --variable, as in --variable ${best[0].path.split(".")[0]}.`,
    );
  }
  return best;
}

function mixedSheet(name: string, { rows, columns, at }: Block): Sheet {
  const grid = new GridReader(name, { usualDecimal: "point" });
  for (let row = 0; row < rows; row++) {
    const cells = Array.from({ length: columns }, (_, column) => String(at(row, column)));
    grid.add(cells, row + 1);
  }
  return grid.finish();
}

function blockSheet(trials: readonly Block[], constants: readonly Block[]): Sheet {
  const rowCount = trials[0].rows;
  const sheet: Sheet = { columns: [], cells: [], rowCount, rowNumber: (row) => row + 1, skipped: [] };
  for (const block of [...trials, ...constants]) {
    const rivals = block.rows > 1 ? trials : [...trials, ...constants];
    const label = rivals.some((other) => other !== block && leafOf(other) === leafOf(block))
      ? block.path
      : leafOf(block);
    for (let column = 0; column < block.columns; column++) {
      const builder = new CellsBuilder();
      for (let row = 0; row < rowCount; row++) builder.setValue(row, block.at(block.rows > 1 ? row : 0, column));
      sheet.columns.push(block.columns === 1 ? label : `${trials.length === 1 ? "" : `${label}_`}${column + 1}`);
      sheet.cells.push(builder.finish(rowCount));
    }
  }
  return sheet;
}

/** A workspace full of settings would bury the trials under columns. */
const MOST_CONSTANTS = 50;

/** The trials among a file's variables. Single values, such as a subject's name, become constant columns. */
export function matSheet(name: string, variables: Map<string, MatValue>, variable: string | undefined): Sheet {
  const all = [...variables].flatMap(([path, value]) => blocksOf(path, value));
  const blocks = variable === undefined ? all : namedBlocks(name, all, variable);
  const named = variable?.includes(",") && blocks.every(({ rows }) => rows === blocks[0].rows && rows > 1);
  const trials = named ? blocks : trialBlocks(name, blocks);
  const constants = blocks.filter(({ rows }) => rows === 1).slice(0, MOST_CONSTANTS);
  checkTableSize(name, trials[0].rows, widthOf(trials) + constants.length);
  const sheet = trials.length === 1 && trials[0].mixed ? mixedSheet(name, trials[0]) : blockSheet(trials, constants);
  const others = blocks.filter(({ rows }) => rows > 1 && rows !== trials[0].rows);
  if (others.length === 0) return sheet;
  const note = `read the arrays of length ${trials[0].rows}, and not ${listed(others)}. Choose others with --variable.`;
  return { ...sheet, note };
}
