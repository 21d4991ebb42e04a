// MATLAB's -v7.3 files are HDF5, with each array's class in an attribute and its dimensions reversed.
import type * as Hdf5 from "h5wasm";
import { InputError, isInputError } from "../../support/errors.ts";
import type { InputFile } from "../../support/result.ts";
import { damaged, EMPTY, elementCount, MatBudget, type MatValue, textValue } from "./value.ts";

const NUMERIC_CLASS = /^(double|single|logical|u?int\d+)$/;
/** H5T_class_t. */
const TYPE = { integer: 0, float: 1, reference: 7 };
/** HDF5 takes this many times longer to open an array than a v7 file does. */
const ARRAY_COST = 10;

interface Reading {
  hdf5: typeof Hdf5;
  file: Hdf5.File;
  budget: MatBudget;
  /** Paths by reference, once one is needed. */
  paths?: Map<string, string>;
}

/** MATLAB keeps what references point to in one group. h5wasm's `dereference` would search the file for each. */
function referredPaths({ hdf5, file, budget }: Reading): Map<string, string> {
  const group = file.get("#refs#");
  if (!(group instanceof hdf5.Group)) throw damaged(budget.name);
  const paths = group.keys().map((name) => `/#refs#/${name}`);
  // Each will be paid for when it is read; this refuses too many before they are indexed.
  new MatBudget(budget.name).takeArrays(ARRAY_COST * paths.length, 0);
  return new Map(paths.map((path) => [new hdf5.Dataset(file.file_id, path).create_reference().ref_data.join(), path]));
}

const classOf = (entity: Hdf5.Dataset | Hdf5.Group): string => String(entity.attrs.MATLAB_class?.value ?? "");

function readItems(reading: Reading, dataset: Hdf5.Dataset, depth: number): MatValue[] {
  reading.budget.takeArrays(ARRAY_COST * elementCount(dataset.shape ?? []), depth);
  const references = [dataset.value].flat() as Hdf5.Reference[];
  reading.paths ??= referredPaths(reading);
  return references.map(({ ref_data }) => {
    const path = reading.paths?.get(ref_data.join());
    if (path === undefined) throw damaged(reading.budget.name);
    return readEntity(reading, reading.file.get(path), depth + 1);
  });
}

function readFields(reading: Reading, group: Hdf5.Group, depth: number): Map<string, MatValue[]> {
  const names = group.keys().filter((name) => !name.startsWith("#"));
  reading.budget.takeArrays(ARRAY_COST * names.length, depth);
  return new Map(
    names.map((name) => {
      const field = group.get(name);
      // In a struct array, a field has no class and refers to the value of each element.
      const isList = field instanceof reading.hdf5.Dataset && field.metadata.type === TYPE.reference && !classOf(field);
      return [name, isList ? readItems(reading, field, depth) : [readEntity(reading, field, depth + 1)]];
    }),
  );
}

function readEntity(reading: Reading, entity: unknown, depth: number): MatValue {
  const { hdf5, budget } = reading;
  if (entity instanceof hdf5.Group && classOf(entity) === "struct") {
    return { kind: "struct", fields: readFields(reading, entity, depth) };
  }
  if (!(entity instanceof hdf5.Dataset)) return { kind: "other" };
  if (entity.attrs.MATLAB_empty) return EMPTY;
  const { type, size } = entity.metadata;
  const shape = [...(entity.shape ?? []).toReversed(), 1, 1].slice(0, Math.max(2, entity.shape?.length ?? 0));
  const arrayClass = classOf(entity);
  if (arrayClass === "cell" && type === TYPE.reference) {
    return { kind: "cell", shape, items: readItems(reading, entity, depth) };
  }
  if (type > TYPE.float || !(arrayClass === "char" || NUMERIC_CLASS.test(arrayClass))) return { kind: "other" };
  budget.takeBytes(size * elementCount(shape));
  const { value } = entity;
  const stored = (typeof value === "object" ? value : [value]) as ArrayLike<number>;
  const data = typeof stored[0] === "bigint" ? Float64Array.from(stored, Number) : stored;
  return arrayClass === "char" ? textValue(shape, data, budget) : { kind: "numbers", shape, data };
}

/** The variables of a MAT v7.3 file. */
export async function readMatV73(
  { name, bytes }: InputFile,
  loadHdf5: (() => Promise<unknown>) | undefined,
): Promise<Map<string, MatValue>> {
  const hdf5 = (await loadHdf5?.().catch(() => undefined)) as typeof Hdf5 | undefined;
  if (!hdf5) {
    throw new InputError(
      `${name} is a MATLAB v7.3 file, which needs the cuekit command and its optional package h5wasm. Or save it again with save(…, '-v7').`,
    );
  }
  const module = await hdf5.ready;
  // Otherwise HDF5 prints its faults and carries on with what it has.
  module.activate_throwing_error_handler();
  // In h5wasm's own file system, in memory. Nothing below awaits, so one name serves every call.
  const path = "/trials.mat";
  module.FS.writeFile(path, bytes);
  let file: Hdf5.File | undefined;
  try {
    file = new hdf5.File(path, "r");
    const fields = readFields({ hdf5, file, budget: new MatBudget(name) }, file, 0);
    return new Map([...fields].map(([variable, [value = EMPTY]]) => [variable, value]));
  } catch (error) {
    throw isInputError(error) ? error : damaged(name);
  } finally {
    file?.close();
    module.FS.unlink(path);
  }
}
