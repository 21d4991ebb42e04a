import * as z from "zod";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { defineAnalysis } from "../analysis.ts";
import { assignmentsOption } from "../options.ts";
import { IDEAL_DEMOS, idealDemo } from "./catalogue.ts";
import { presentListing, presentRun } from "./present.ts";
import type { IdealBody, IdealListing, IdealRun } from "./result.ts";
import { parseAssignments, parseSweep } from "./settings.ts";

const options = z.strictObject({
  observer: z.string().optional().describe("the observer to run; without one, they are listed"),
  set: assignmentsOption("change a setting, as KEY=VALUE; a list is given as JSON"),
  sweep: z.string().optional().describe("run over many values of one setting: KEY, KEY=FROM:TO[:COUNT] or KEY=1,2,5"),
});

function listObservers(): IdealListing {
  const observers = IDEAL_DEMOS.map(({ name, title, settings, extras }) => ({
    name,
    title,
    settings: Object.keys({ ...settings, ...extras }),
  }));
  return { observers, warnings: [] };
}

function runObserver(name: string, { set, sweep }: z.output<typeof options>, seed: number): IdealRun {
  const demo = idealDemo(name);
  const settings = parseAssignments(demo, set);
  const run = { observer: demo.name, settings, ...demo.solve(settings, seed) };
  if (sweep === undefined) return run;
  const { key, points } = parseSweep(demo, sweep);
  const outcomes = points.map((at) => demo.solve({ ...settings, [key]: at }, seed));
  const places = new Map<string, { warning: Warning; at: number[] }>();
  for (const [i, { warnings }] of outcomes.entries()) {
    for (const warning of warnings)
      places.set(warning.message, { warning, at: [...(places.get(warning.message)?.at ?? []), points[i]] });
  }
  const swept = Array.from(places.values(), ({ warning, at }) => ({
    ...warning,
    message: `At ${key} = ${at.join(", ")}: ${warning.message}`,
  }));
  return {
    ...run,
    warnings: [...run.warnings, ...swept],
    sweep: { setting: key, points: points.map((at, i) => ({ at, values: outcomes[i].values })) },
  };
}

/** Lists the worked ideal observers, or runs one. */
export const analysis = defineAnalysis({
  name: "ideal",
  options,
  positionals: ["observer"],
  examples: [
    "cuekit ideal",
    "cuekit ideal skew --set stereoSlant=55 --set spin=15 --out skew",
    "cuekit ideal compression --sweep compressionSlant=15:70:12",
    'cuekit ideal correlated --set "measurements=[50,53]" --set "covariance=[[4,1.2],[1.2,1]]"',
  ],
  async prepare(given, _host, seed) {
    if (given.observer === undefined && (given.set.length > 0 || given.sweep !== undefined)) {
      throw new InputError("--set and --sweep need an observer, as in `cuekit ideal skew --set spin=15`.");
    }
    const shared: IdealBody = given.observer === undefined ? listObservers() : runObserver(given.observer, given, seed);
    return { tasks: [], shared, light: true };
  },
  runTask: () => undefined,
  combine: (_: unknown[], body: IdealBody) => body,
  present(result) {
    const body = result as unknown as IdealBody;
    return "observers" in body ? presentListing(body) : presentRun(body, result.seed);
  },
});
