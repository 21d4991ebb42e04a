import type { Executor, TaskRequest } from "./run.ts";

/** A thread or Web Worker. `run` must reject if the worker dies. */
export interface PoolWorker {
  run(request: TaskRequest): Promise<unknown>;
  stop(): void;
}

/** An executor that hands tasks, in order, to whichever of `size` workers is free, and stops them all at the end. */
export function poolExecutor(startWorker: () => PoolWorker, size: number): Executor {
  return async (requests, done, signal) => {
    signal?.throwIfAborted();
    const queue = requests.values();
    const workers = Array.from({ length: Math.min(size, requests.length) }, startWorker);
    const drain = async (worker: PoolWorker): Promise<void> => {
      for (const request of queue) done(request.key, await worker.run(request));
    };
    try {
      await new Promise((resolve, reject) => {
        signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
        Promise.all(workers.map(drain)).then(resolve, reject);
      });
    } finally {
      for (const worker of workers) worker.stop();
    }
  };
}
