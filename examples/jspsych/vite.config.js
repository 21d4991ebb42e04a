import { viteSingleFile } from "vite-plugin-singlefile";

// One HTML file with everything in it, which runs from disk or from any web server.
export default { plugins: [viteSingleFile()] };
