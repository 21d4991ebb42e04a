import { expose } from "comlink";
import type { Job } from "../../analyses/analysis.ts";
import { loadAnalysis } from "../../analyses/catalog.ts";
import {
  finishJob,
  type Header,
  memoryHost,
  type Outcome,
  performTask,
  prepareJob,
  type TaskRequest,
} from "../../analyses/run.ts";
import { readBrowserFile } from "./files.ts";

/** Each step of an analysis, so that none of them holds up the page. */
const steps = {
  async prepare(name: string, options: unknown, files: File[], seed: number): Promise<{ header: Header; job: Job }> {
    const host = memoryHost(await Promise.all(files.map(readBrowserFile)));
    return prepareJob(await loadAnalysis(name), options, { host, seed });
  },
  async perform(request: TaskRequest): Promise<unknown> {
    return performTask(await loadAnalysis(request.analysis), request, memoryHost());
  },
  async finish(header: Header, shared: unknown, outputs: unknown[]): Promise<Outcome> {
    return finishJob(await loadAnalysis(header.analysis), header, shared, outputs);
  },
};

export type Steps = typeof steps;

expose(steps);
