import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { type PoolWorker, poolExecutor } from "../analyses/pool.ts";
import type { Executor, TaskRequest } from "../analyses/run.ts";

function startThread(): PoolWorker {
  const worker = new Worker(new URL("worker.js", import.meta.url));
  const remote = wrap<(request: TaskRequest) => unknown>(nodeEndpoint(worker));
  let fail: (error: Error) => void = () => {};
  const died = (cause: string): void => fail(new Error(`A worker thread stopped (${cause}). Try fewer --workers.`));
  worker.on("error", (error) => died(error.message)).on("exit", (code) => died(`exit code ${code}`));
  return {
    run: (request) =>
      new Promise((resolve, reject) => {
        fail = reject;
        remote(request).then(resolve, reject);
      }),
    stop: () => void worker.terminate(),
  };
}

/** Runs tasks on worker threads, one for each core by default. */
export function threadExecutor(workers: number = availableParallelism()): Executor {
  return poolExecutor(startThread, workers);
}
