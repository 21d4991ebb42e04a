import { useEffect, useRef, useState } from "preact/hooks";
import type { Analysis } from "../../analyses/analysis.ts";
import { loadAnalysis } from "../../analyses/catalog.ts";
import type { Outcome } from "../../analyses/run.ts";
import { type JobRequest, runJob } from "./run-job.ts";

export interface JobState {
  running?: boolean;
  /** The share of tasks done, once their number is known. */
  progress?: number;
  cancelled?: boolean;
  error?: string;
  outcome?: Outcome;
  /** What was asked for; absent for a result that was opened from a file. */
  request?: JobRequest;
}

export interface JobControl extends JobState {
  /** Replaces any job that is running. With `partial`, the outcome fills in as tasks finish. */
  start(request: JobRequest, partial?: boolean): void;
  cancel(): void;
  /** Ends any job, and shows this instead. */
  reset(state?: JobState): void;
}

export function useJob(): JobControl {
  const [state, setState] = useState<JobState>({});
  const current = useRef<AbortController | undefined>(undefined);
  const reset = (next: JobState = {}): void => {
    current.current?.abort();
    setState(next);
  };
  const start = (request: JobRequest, partial = false): void => {
    reset({ running: true, request });
    current.current = new AbortController();
    const { signal } = current.current;
    const update = (change: JobState): void => {
      if (!signal.aborted) setState((earlier) => ({ ...earlier, ...change }));
    };
    runJob(request, {
      signal,
      onProgress: (done, total) => update({ progress: done / total }),
      onPartial: partial ? (outcome) => update({ outcome }) : undefined,
    }).then(
      (outcome) => update({ running: false, outcome }),
      (error: Error) => update({ running: false, outcome: undefined, error: error.message }),
    );
  };
  useEffect(() => () => current.current?.abort(), []);
  return { ...state, start, reset, cancel: () => reset({ cancelled: true }) };
}

/** The analysis of this name, once it has loaded. */
export function useAnalysis(name: string): Analysis | undefined {
  const [analysis, setAnalysis] = useState<Analysis>();
  useEffect(() => void loadAnalysis(name).then(setAnalysis), [name]);
  return analysis?.name === name ? analysis : undefined;
}
