import { defineConfig } from "tsdown";

export default defineConfig({
  entry: {
    index: "src/index.ts",
    node: "src/node/index.ts",
    cli: "src/cli/main.ts",
    worker: "src/node/worker.ts",
  },
  // Development dependencies are bundled, which keeps installs small and start-up short.
  deps: { onlyBundle: false },
  copy: [{ from: "node_modules/dejavu-fonts-ttf/ttf/DejaVuSansCondensed{,-Bold}.ttf", to: "dist/fonts" }],
  fixedExtension: false,
  dts: true,
});
