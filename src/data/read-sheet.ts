import { InputError } from "../support/errors.ts";
import type { InputFile } from "../support/result.ts";
import { readDelimited } from "./delimited.ts";
import { readJson } from "./json.ts";
import type { ReadOptions, Sheet } from "./sheet.ts";

function decode({ name, bytes }: InputFile, encoding = "utf-8"): string {
  const remedy = 'Save it as "CSV UTF-8", or give its encoding, as in --encoding windows-1252 or --encoding utf-16.';
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    const fault =
      error instanceof RangeError ? `There is no encoding "${encoding}".` : `${name} is not ${encoding} text.`;
    throw new InputError(`${fault} ${remedy}`);
  }
  if (text.includes("\0")) throw new InputError(`${name} is not ${encoding} text: it holds zero bytes. ${remedy}`);
  return text;
}

async function readMat(file: InputFile, isHdf5: boolean, { variable, loadHdf5 }: ReadOptions): Promise<Sheet> {
  const variables = isHdf5
    ? await (await import("./mat/v73.ts")).readMatV73(file, loadHdf5)
    : await (await import("./mat/v5.ts")).readMatV5(file);
  return (await import("./mat/sheet.ts")).matSheet(file.name, variables, variable);
}

/** The table in one file, whose format is told by its content. The readers of binary formats load on demand. */
export async function readSheet(file: InputFile, options: ReadOptions): Promise<Sheet> {
  const start = String.fromCharCode(...file.bytes.subarray(0, 32));
  if (/^MATLAB \d\.\d MAT-file/.test(start)) return readMat(file, start.startsWith("MATLAB 7.3"), options);
  if (start.startsWith("PK\x03\x04")) return (await import("./workbook.ts")).readWorkbook(file, options);
  if (start.startsWith("\xd0\xcf\x11\xe0")) {
    throw new InputError(`${file.name} is an old or password-protected Excel file. Save it as xlsx or CSV.`);
  }
  if (/\.mat$/i.test(file.name) && !/^[\s\d.eE+-]+$/.test(start)) {
    throw new InputError(`${file.name} is not a MAT file of version 5 or later. Save it with save(…, '-v7').`);
  }
  const text = decode(file, options.encoding);
  const isJson = /\.(nd)?jsonl?$/i.test(file.name) || /^\s*(\[\s*)*\{\s*"/.test(text.slice(0, 200));
  return (isJson ? readJson : readDelimited)(file.name, text, options);
}
