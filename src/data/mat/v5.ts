// The Level 5 format, which MATLAB's -v6 and -v7 write. Source: MathWorks, "MAT-File Format".
import { isInputError } from "../../support/errors.ts";
import type { InputFile } from "../../support/result.ts";
import { damaged, EMPTY, elementCount, MatBudget, type MatValue, plainNumber, textValue } from "./value.ts";

const HEADER_LENGTH = 128;
const TYPE = { matrix: 14, compressed: 15, utf8: 16 };
const CLASS = { cell: 1, struct: 2, char: 4, firstNumeric: 6, lastNumeric: 15 };
const COMPLEX_FLAG = 0x800;
const MOST_DIMENSIONS = 64;

/** By data type. MATLAB stores a double array in the smallest type that holds its values. */
const STORAGE = {
  1: Int8Array,
  2: Uint8Array,
  3: Int16Array,
  4: Uint16Array,
  5: Int32Array,
  6: Uint32Array,
  7: Float32Array,
  9: Float64Array,
  12: BigInt64Array,
  13: BigUint64Array,
  17: Uint16Array,
  18: Uint32Array,
};

interface Element {
  type: number;
  data: Uint8Array;
}

/** Steps through tagged elements, never past the end of its bytes. */
class Elements {
  private at = 0;

  constructor(
    private readonly bytes: Uint8Array,
    readonly littleEndian: boolean,
    readonly budget: MatBudget,
  ) {}

  get ended(): boolean {
    return this.at >= this.bytes.length;
  }

  fault(): Error {
    return damaged(this.budget.name);
  }

  inside({ data }: Element): Elements {
    return new Elements(data, this.littleEndian, this.budget);
  }

  next(): Element {
    const { bytes, at } = this;
    if (at + 8 > bytes.length) throw this.fault();
    const tag = word(bytes, at, this.littleEndian);
    // A small element packs its length, type and up to four bytes of data into eight bytes.
    const small = tag >>> 16;
    const type = tag & 0xffff;
    const length = small || word(bytes, at + 4, this.littleEndian);
    const start = at + (small ? 4 : 8);
    if (small > 4 || start + length > bytes.length) throw this.fault();
    this.at = small ? at + 8 : start + (type === TYPE.compressed ? length : 8 * Math.ceil(length / 8));
    return { type, data: bytes.subarray(start, start + length) };
  }

  numbers({ type, data }: Element = this.next()): ArrayLike<number> {
    const Storage = STORAGE[type as keyof typeof STORAGE];
    const size = Storage?.BYTES_PER_ELEMENT;
    if (!Storage || data.length % size !== 0) throw this.fault();
    const bytes = this.littleEndian && data.byteOffset % size === 0 ? data : new Uint8Array(data);
    if (!this.littleEndian) for (let at = 0; at < bytes.length; at += size) bytes.subarray(at, at + size).reverse();
    const values = new Storage(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / size);
    if (!(values instanceof BigInt64Array || values instanceof BigUint64Array)) return values;
    return new Float64Array(values.length).map((_, index) => Number(values[index]));
  }
}

function word(bytes: Uint8Array, at: number, littleEndian: boolean): number {
  let value = 0;
  for (let byte = 0; byte < 4; byte++) value = value * 256 + bytes[at + (littleEndian ? 3 - byte : byte)];
  return value;
}

const readName = (bytes: Uint8Array): string => String.fromCharCode(...bytes.subarray(0, 256)).split("\0")[0];

function readChars(parts: Elements, shape: number[]): MatValue {
  const element = parts.next();
  if (element.type !== TYPE.utf8) return textValue(shape, parts.numbers(element), parts.budget);
  const text = new TextDecoder().decode(element.data.subarray(0, 2 ** 26));
  const units = new Uint16Array(text.length).map((_, index) => text.charCodeAt(index));
  return textValue(shape, units, parts.budget);
}

function readStruct(parts: Elements, count: number, depth: number): MatValue {
  const nameLength = parts.numbers()[0];
  const names = parts.next().data;
  const fieldCount = names.length && names.length / nameLength;
  if (!Number.isInteger(fieldCount) || fieldCount < 0) throw parts.fault();
  parts.budget.takeArrays(fieldCount * (count + 1), depth);
  const fields = Array.from({ length: fieldCount }, (_, field): [string, MatValue[]] => [
    readName(names.subarray(field * nameLength, (field + 1) * nameLength)),
    [],
  ]);
  for (let index = 0; index < count * fieldCount; index++) {
    fields[index % fieldCount][1].push(readMatrix(parts, parts.next(), depth + 1).value);
  }
  return { kind: "struct", fields: new Map(fields) };
}

function readContent(parts: Elements, arrayClass: number, shape: number[], depth: number): MatValue {
  const count = elementCount(shape);
  if (arrayClass === CLASS.struct) return readStruct(parts, count, depth);
  if (arrayClass === CLASS.cell) {
    parts.budget.takeArrays(count, depth);
    const items = Array.from({ length: count }, () => readMatrix(parts, parts.next(), depth + 1).value);
    return { kind: "cell", shape, items };
  }
  if (count === 0) return EMPTY;
  if (arrayClass === CLASS.char) return readChars(parts, shape);
  const data = parts.numbers();
  if (data.length !== count) throw parts.fault();
  // A struct array holds a scalar for every trial and field; a plain array is the smallest way to keep one.
  return count === 1
    ? { kind: "numbers", shape: SCALAR, data: [plainNumber(data, 0)] }
    : { kind: "numbers", shape, data };
}

const SCALAR = [1, 1];

function readMatrix(outer: Elements, element: Element, depth: number): { name: string; value: MatValue } {
  if (element.type !== TYPE.matrix) throw outer.fault();
  if (element.data.length === 0) return { name: "", value: EMPTY };
  const parts = outer.inside(element);
  const flags = parts.numbers()[0];
  const arrayClass = flags & 0xff;
  // Objects such as tables have a name here, in place of dimensions.
  if (arrayClass > CLASS.lastNumeric + 1) return { name: readName(parts.next().data), value: { kind: "other" } };
  const sizes = parts.numbers();
  if (sizes.length < 2 || sizes.length > MOST_DIMENSIONS) throw parts.fault();
  const shape = Array.from(sizes);
  if (!shape.every((size) => Number.isInteger(size) && size >= 0 && size < 2 ** 31)) throw parts.fault();
  if (!Number.isSafeInteger(elementCount(shape))) throw parts.fault();
  const name = readName(parts.next().data);
  const readable =
    [CLASS.cell, CLASS.struct, CLASS.char].includes(arrayClass) ||
    (arrayClass >= CLASS.firstNumeric && arrayClass <= CLASS.lastNumeric && !(flags & COMPLEX_FLAG));
  return { name, value: readable ? readContent(parts, arrayClass, shape, depth) : { kind: "other" } };
}

/** Inflates one variable into a buffer of the size that its tag declares, so that nothing larger is ever held. */
async function inflate(data: Uint8Array, { littleEndian, budget }: Elements): Promise<Uint8Array> {
  const stream = new DecompressionStream("deflate");
  const writer = stream.writable.getWriter();
  // A fault also reaches the reader, which reports it.
  Promise.all([writer.write(data as Uint8Array<ArrayBuffer>), writer.close()]).catch(() => undefined);
  const reader = stream.readable.getReader();
  let inflated: Uint8Array | undefined;
  let length = 0;
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      if (!inflated) {
        const declared = 8 + word(chunk.value, 4, littleEndian);
        budget.takeBytes(declared);
        inflated = new Uint8Array(declared + 8);
      }
      inflated.set(chunk.value, length);
      length += chunk.value.length;
    }
  } catch (error) {
    await reader.cancel().catch(() => undefined);
    throw isInputError(error) ? error : damaged(budget.name);
  }
  return inflated?.subarray(0, length) ?? new Uint8Array(0);
}

/** The variables of a MAT v5, v6 or v7 file. */
export async function readMatV5({ name, bytes }: InputFile): Promise<Map<string, MatValue>> {
  const order = String.fromCharCode(bytes[126], bytes[127]);
  if (order !== "IM" && order !== "MI") throw damaged(name);
  const content = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length).subarray(HEADER_LENGTH);
  const file = new Elements(content, order === "IM", new MatBudget(name));
  const variables = new Map<string, MatValue>();
  while (!file.ended) {
    let element = file.next();
    // A variable costs a stream of its own, so it counts for many arrays.
    file.budget.takeArrays(200, 0);
    if (element.type === TYPE.compressed) {
      element = file.inside({ ...element, data: await inflate(element.data, file) }).next();
    }
    const variable = readMatrix(file, element, 1);
    // The variable without a name holds the insides of objects.
    if (variable.name !== "") variables.set(variable.name, variable.value);
  }
  return variables;
}
