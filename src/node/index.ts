export { nodeHost } from "./host.ts";
export { threadExecutor } from "./threads.ts";
