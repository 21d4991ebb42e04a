import { type MessagePort, parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { loadAnalysis } from "../analyses/catalog.ts";
import { performTask, type TaskRequest } from "../analyses/run.ts";
import { nodeHost } from "./host.ts";

expose(
  async (request: TaskRequest) => performTask(await loadAnalysis(request.analysis), request, nodeHost),
  nodeEndpoint(parentPort as MessagePort),
);
