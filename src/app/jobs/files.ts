import { checkFileSize } from "../../data/limits.ts";
import type { InputFile } from "../../support/result.ts";

export async function readBrowserFile(file: File): Promise<InputFile> {
  checkFileSize(file.name, file.size);
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

export function download(name: string, content: Blob | Uint8Array | string): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
