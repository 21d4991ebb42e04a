import license from "rollup-plugin-license";
import { defineConfig } from "tsdown";
import { noticesOf } from "./scripts/notices.ts";

export default defineConfig({
  entry: {
    index: "src/index.ts",
    node: "src/node/index.ts",
    cli: "src/cli/main.ts",
    worker: "src/node/worker.ts",
  },
  // The library shares chunks with the command, so every bundled package must be its build that needs nothing of Node.
  platform: "browser",
  // Development dependencies are bundled, which keeps installs small and start-up short. So is the code of zod, whose
  // hundred files load slowly; it stays a dependency for its types.
  deps: {
    onlyBundle: false,
    neverBundle: [/^node:/],
    alwaysBundle: (id, importer) => id === "zod" && !importer?.endsWith(".d.ts"),
  },
  plugins: [license({ thirdParty: { output: { file: "dist/THIRD-PARTY-NOTICES.txt", template: noticesOf } } })],
  copy: [{ from: "node_modules/dejavu-fonts-ttf/{LICENSE,ttf/DejaVuSansCondensed{,-Bold}.ttf}", to: "dist/fonts" }],

  fixedExtension: false,
  dts: true,
});
