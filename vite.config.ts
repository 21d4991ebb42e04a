import license from "rollup-plugin-license";
import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { noticesOf } from "./scripts/notices.ts";

let notices = "";

/** Builds the browser app as one file, dist/app/index.html. */
export default defineConfig({
  root: "src/app",
  plugins: [
    viteSingleFile(),
    license({
      thirdParty: (dependencies) => {
        notices = noticesOf(dependencies);
      },
    }),
    // The file travels alone, so it carries its notices.
    { name: "notices", transformIndexHtml: (html) => `${html}<!--\n${notices.replace(/--!?>/g, "")}\n-->\n` },
  ],
  // Only the preloader reads it, and one file has nothing to preload.
  define: { "import.meta": "{}" },
  build: {
    outDir: "../../dist/app",
    emptyOutDir: true,
    // The themes use light-dark(), which must reach the browser as written.
    cssTarget: "chrome123",
    modulePreload: false,
    // The script also runs as a classic worker, which can hold no module syntax.
    rolldownOptions: { output: { format: "iife" } },
  },
});
