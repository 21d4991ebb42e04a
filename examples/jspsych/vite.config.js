import { fileURLToPath } from "node:url";
import { viteSingleFile } from "vite-plugin-singlefile";

// One HTML file with everything in it, which runs from disk or from any web server.
export default {
  plugins: [viteSingleFile()],
  resolve: { alias: { cuekit: fileURLToPath(new URL("../../src/index.ts", import.meta.url)) } },
};
