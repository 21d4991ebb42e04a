import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";

// The linter checks for import cycles.
const LAYERS =
  "support numeric model bayes vision observers inference data figures analyses report api index.ts node cli app".split(
    " ",
  );

const sources = readdirSync(`${ROOT}/src`, { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => /\.tsx?$/.test(path));
const layerOf = (path) => path.split("/")[0];

const imports = sources.flatMap((file) =>
  Array.from(readFileSync(`${ROOT}/src/${file}`, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g), ([, target]) => ({
    file,
    target: posix.join(posix.dirname(file), target),
  })),
);

test("every folder is a layer, and imports only from layers before it", () => {
  expect(sources.filter((file) => !LAYERS.includes(layerOf(file)))).toEqual([]);
  expect(imports.length).toBeGreaterThan(sources.length);
  expect(imports.filter(({ file, target }) => LAYERS.indexOf(layerOf(target)) > LAYERS.indexOf(layerOf(file)))).toEqual(
    [],
  );
});

test("the app imports nothing that needs Node", () => {
  expect(imports.filter(({ file, target }) => layerOf(file) === "app" && /^(node|cli)\//.test(target))).toEqual([]);
});
