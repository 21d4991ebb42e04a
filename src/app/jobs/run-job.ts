import { type Remote, wrap } from "comlink";
import { poolExecutor } from "../../analyses/pool.ts";
import type { Outcome } from "../../analyses/run.ts";
import type { Steps } from "./worker.ts";

export interface JobRequest {
  analysis: string;
  options: Record<string, unknown>;
  files?: File[];
  seed?: number;
}

export interface JobWatcher {
  signal: AbortSignal;
  onProgress(done: number, total: number): void;
  /** For an analysis that can combine unfinished outputs: gets a provisional outcome from time to time. */
  onPartial?: (outcome: Outcome) => void;
}

/** The page's one script, which is also the workers'. A page opened from disk can start a worker only from a blob. */
const OWN_SCRIPT = URL.createObjectURL(new Blob([document.scripts[0].text], { type: "text/javascript" }));

const PARTIAL_MS = 600;
/** Each worker holds its own copy of the code, and more than this seldom pays for it. */
const MOST_WORKERS = 12;

async function runSteps(request: JobRequest, watcher: JobWatcher, start: () => Remote<Steps>): Promise<Outcome> {
  const { analysis, options, files = [], seed = 1 } = request;
  const first = start();
  const { header, job } = await first.prepare(analysis, options, files, seed);
  const outputs = new Map<string, unknown>();
  const finish = (): Promise<Outcome> =>
    first.finish(
      header,
      job.shared,
      job.tasks.map(({ key }) => outputs.get(key)),
    );
  let shown = performance.now();
  const done = (key: string, output: unknown): void => {
    outputs.set(key, output);
    watcher.onProgress(outputs.size, job.tasks.length);
    if (!watcher.onPartial || performance.now() - shown < PARTIAL_MS) return;
    shown = performance.now();
    // A fault here comes again with the final outcome, and is reported then.
    finish().then(watcher.onPartial, () => {});
  };
  const idle = [first];
  const size = job.light ? 1 : Math.min(navigator.hardwareConcurrency, MOST_WORKERS);
  const execute = poolExecutor(() => {
    const steps = idle.pop() ?? start();
    return { run: (task) => steps.perform(task), stop: () => {} };
  }, size);
  await execute(
    job.tasks.map((task) => ({ ...task, analysis, seed })),
    done,
    watcher.signal,
  );
  return finish();
}

/** Runs an analysis on Web Workers of its own, which end with it or when it is cancelled. */
export function runJob(request: JobRequest, watcher: JobWatcher): Promise<Outcome> {
  const workers: Worker[] = [];
  return new Promise<Outcome>((resolve, reject) => {
    const start = (): Remote<Steps> => {
      const worker = new Worker(OWN_SCRIPT);
      worker.addEventListener("error", ({ message }) => reject(new Error(`A worker stopped: ${message}`)));
      workers.push(worker);
      return wrap<Steps>(worker);
    };
    watcher.signal.addEventListener("abort", () => reject(watcher.signal.reason));
    runSteps(request, watcher, start).then(resolve, reject);
  }).finally(() => {
    for (const worker of workers) worker.terminate();
  });
}
