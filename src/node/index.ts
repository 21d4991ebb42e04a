export { nodeHost } from "./host.ts";
export { svgToPng } from "./png.ts";
export { type NodeSettings, run } from "./run.ts";
export { threadExecutor } from "./threads.ts";
