import { mkdirSync, writeFileSync } from "node:fs";
import { figureSvg, IDEAL_DEMOS } from "../dist/index.js";

// The figures of docs/ideal-observers.md: each worked observer at its default settings.
const folder = new URL("../docs/gallery/", import.meta.url);
mkdirSync(folder, { recursive: true });
for (const demo of IDEAL_DEMOS) {
  for (const figure of demo.run().figures) writeFileSync(new URL(`${figure.id}.svg`, folder), figureSvg(figure));
}
