import { InputError } from "../support/errors.ts";
import type { InputFile } from "../support/result.ts";
import { readDelimited } from "./delimited.ts";
import type { ReadOptions, Sheet } from "./sheet.ts";

function decode({ name, bytes }: InputFile, encoding = "utf-8"): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${name} is not ${encoding} text. Save it as "CSV UTF-8", or give --encoding.`);
  }
}

/** The table in one file. */
export async function readSheet(file: InputFile, options: ReadOptions): Promise<Sheet> {
  return readDelimited(file.name, decode(file, options.encoding), options);
}
