import { deflateSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";

const SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

function rowXml(row, index) {
  const cells = row.map((value, column) => {
    const address = `${String.fromCharCode(65 + column)}${index + 1}`;
    if (value === null) return "";
    if (typeof value === "string") return `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`;
    return `<c r="${address}"${typeof value === "boolean" ? ' t="b"' : ""}><v>${Number(value)}</v></c>`;
  });
  return `<row r="${index + 1}">${cells.join("")}</row>`;
}

/** A workbook from sheets by name, each a list of rows or the XML of its rows. */
export function xlsx(sheets) {
  const names = Object.keys(sheets);
  const each = (xml) => names.map((name, index) => xml(index + 1, name)).join("");
  const parts = {
    "xl/workbook.xml": `<workbook xmlns="${SPREADSHEET}" xmlns:r="${RELATIONS}"><sheets>${each(
      (id, name) => `<sheet name="${name}" sheetId="${id}" r:id="rId${id}"/>`,
    )}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each(
      (id) => `<Relationship Id="rId${id}" Type="${RELATIONS}/worksheet" Target="worksheets/sheet${id}.xml"/>`,
    )}</Relationships>`,
  };
  for (const [index, rows] of Object.values(sheets).entries()) {
    const data = typeof rows === "string" ? rows : rows.map(rowXml).join("");
    parts[`xl/worksheets/sheet${index + 1}.xml`] =
      `<worksheet xmlns="${SPREADSHEET}"><sheetData>${data}</sheetData></worksheet>`;
  }
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

// MATLAB arrays, as both writers below take them. Elements run down the columns.
export const matrix = (shape, data) => ({ shape, data: Array.isArray(data) ? Float64Array.from(data) : data });
export const vector = (data) => matrix([data.length, 1], data);
export const cell = (shape, items) => ({ shape, items: items.map(arrayOf) });
export const structArray = (records) => ({ shape: [1, records.length], records });
export const struct = (fields) => structArray([fields]);

function arrayOf(value) {
  if (value === null) return matrix([0, 0], []);
  if (typeof value === "number") return vector([value]);
  if (typeof value !== "string") return value;
  return { shape: [1, value.length], isText: true, data: Uint16Array.from(value, (unit) => unit.charCodeAt(0)) };
}

/** The data type, array class and class name of each kind of number. */
const NUMERIC = {
  Int8Array: [1, 8, "int8"],
  Uint8Array: [2, 9, "uint8"],
  Uint16Array: [4, 11, "uint16"],
  Int32Array: [5, 12, "int32"],
  Uint32Array: [6, 13, "uint32"],
  Float32Array: [7, 7, "single"],
  Float64Array: [9, 6, "double"],
  BigInt64Array: [12, 14, "int64"],
};

function matHeader(version, length, bigEndian = false) {
  const header = Buffer.alloc(length);
  header.write(`MATLAB ${version} MAT-file`.padEnd(116));
  header.write(bigEndian ? "\x01\0MI" : "\0\x01IM", 124, "latin1");
  return header;
}

/** A Level 5 file: compressed as by -v7, or plain as by -v6. */
export function matV5(variables, { compress = true, bigEndian = false } = {}) {
  const bytesOf = (data) => {
    const bytes = Buffer.from(data.slice().buffer);
    return bigEndian && data.BYTES_PER_ELEMENT > 1 ? bytes[`swap${8 * data.BYTES_PER_ELEMENT}`]() : bytes;
  };
  const tagged = (type, bytes) => Buffer.concat([bytesOf(Uint32Array.of(type, bytes.length)), bytes]);
  const element = (data) => {
    const [type, bytes] = [NUMERIC[data.constructor.name][0], bytesOf(data)];
    const small = bytes.length > 0 && bytes.length <= 4;
    const whole = small ? [bytesOf(Uint32Array.of((bytes.length << 16) | type)), bytes] : [tagged(type, bytes)];
    return Buffer.concat(whole, small ? 8 : 8 + 8 * Math.ceil(bytes.length / 8));
  };
  const name = (text) => element(Int8Array.from(Buffer.from(text)));
  const content = ({ records, items, data, isText }) => {
    if (items) return [1, items.map((item) => array(item))];
    if (!records) return [isText ? 4 : NUMERIC[data.constructor.name][1], [element(data)]];
    const names = Object.keys(records[0]).map((key) => key.padEnd(32, "\0"));
    const values = records.flatMap(Object.values).map((value) => array(value));
    return [2, [element(Int32Array.of(32)), name(names.join("")), ...values]];
  };
  const array = (given, label = "") => {
    const value = arrayOf(given);
    const [arrayClass, parts] = content(value);
    const head = [element(Uint32Array.of(arrayClass, 0)), element(Int32Array.from(value.shape)), name(label)];
    return tagged(14, Buffer.concat([...head, ...parts]));
  };
  const arrays = Object.entries(variables).map(([label, value]) => array(value, label));
  const stored = arrays.map((bytes) => (compress ? tagged(15, deflateSync(bytes)) : bytes));
  return Buffer.concat([matHeader("5.0", 128, bigEndian), ...stored]);
}

export const loadHdf5 = () => import("h5wasm");

/** A -v7.3 file: HDF5 after a block of 512 bytes, with dimensions reversed and cells as references. */
export async function matV73(variables) {
  const hdf5 = await loadHdf5();
  const { FS } = await hdf5.ready;
  const file = new hdf5.File("/written.mat", "w");
  const referred = file.create_group("#refs#");
  let count = 0;
  const references = (group, name, shape, values) => {
    const data = values.map((value) => write(referred, `r${count++}`, value).create_reference());
    return group.create_dataset({ name, data, shape: shape.toReversed() });
  };
  const create = (group, name, { shape, records, items, data, isText }) => {
    if (items) return [references(group, name, shape, items), "cell"];
    if (data?.length === 0) {
      const empty = group.create_dataset({ name, data: BigUint64Array.of(0n, 0n) });
      empty.create_attribute("MATLAB_empty", 1);
      return [empty, "double"];
    }
    if (data) {
      const dataset = group.create_dataset({ name, data, shape: shape.toReversed() });
      return [dataset, isText ? "char" : NUMERIC[data.constructor.name][2]];
    }
    const fields = group.create_group(name);
    for (const key of Object.keys(records[0])) {
      const values = records.map((record) => record[key]);
      if (records.length === 1) write(fields, key, values[0]);
      else references(fields, key, shape, values);
    }
    return [fields, "struct"];
  };
  const write = (group, name, value) => {
    const [entity, arrayClass] = create(group, name, arrayOf(value));
    entity.create_attribute("MATLAB_class", arrayClass, null, `S${arrayClass.length}`);
    return entity;
  };
  for (const [name, value] of Object.entries(variables)) write(file, name, value);
  file.close();
  return Buffer.concat([matHeader("7.3", 512), FS.readFile("/written.mat")]);
}
