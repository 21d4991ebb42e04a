import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Command } from "commander";
import { writeFiles } from "../node/write-files.ts";
import { InputError } from "../support/errors.ts";
import { wholeNumber } from "./output.ts";
import { note, print } from "./streams.ts";

interface AppFlags {
  port?: number;
  open: boolean;
  save?: string;
}

/** Serves the one page and nothing else, on loopback only. */
async function serve(page: Uint8Array, port = 0): Promise<string> {
  const server = createServer(({ url = "/" }, response) => {
    if (!/^\/(index\.html)?(\?|$)/.test(url)) response.writeHead(404).end();
    else response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
  }).listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    throw new InputError(
      `Port ${port} ${error.code === "EADDRINUSE" ? "is in use" : "cannot be used"}. Choose another with --port.`,
    );
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

async function startApp({ port, open, save }: AppFlags): Promise<void> {
  const page = readFileSync(new URL("app/index.html", import.meta.url));
  if (save !== undefined) {
    writeFiles([{ path: save, content: page }]);
    return note(`Wrote ${save}. It opens from disk, offline, or on any static host.`);
  }
  const address = await serve(page, port);
  for (const signal of ["SIGINT", "SIGTERM"]) process.removeAllListeners(signal);
  print(`cuekit is at ${address} (Ctrl-C stops it)`);
  if (open) await (await import("open")).default(address).catch(() => note("Open that address in your browser."));
}

export function defineCommand(command: Command): void {
  command
    .option("--port <n>", "the port on 127.0.0.1 (default: any that is free)", wholeNumber(0, 65_535))
    .option("--no-open", "do not open a browser")
    .option("--save <file>", "write the app as one HTML file, instead of serving it")
    .action(startApp);
}
