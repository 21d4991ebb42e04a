import { readdirSync } from "node:fs";
import { cpus } from "node:os";

// Each NAME.bench.ts exports a `run` function. `npm run bench -- NAME` runs one of them.
const wanted = process.argv.slice(2);
const names = readdirSync(new URL(".", import.meta.url)).flatMap((file) => file.match(/^(.+)\.bench\.ts$/)?.[1] ?? []);
console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}`);
for (const name of names.filter((candidate) => wanted.length === 0 || wanted.includes(candidate))) {
  console.log(name);
  await (await import(`./${name}.bench.ts`)).run();
}
