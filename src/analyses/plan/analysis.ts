import { greatest, group, range, sum } from "d3-array";
import { byOutcome, type Rehearsal, type Tally, tallyStudies } from "../../inference/planning/power.ts";
import { proportionEstimate } from "../../numeric/statistics.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount } from "../../support/format.ts";
import { estimateOf, type Warning } from "../../support/result.ts";
import { defineAnalysis, type Task } from "../analysis.ts";
import { type PlanOptions, planOptions } from "./options.ts";
import { readPilot } from "./pilot.ts";
import { presentPlan } from "./present.ts";
import { recommend } from "./recommend.ts";
import type { DesignRates, PlanBody, Population, Scenario } from "./result.ts";
import { populationOf, sizesOf, sweepOf } from "./sweep.ts";

interface Batch {
  scenario: number;
  rehearsal: Rehearsal;
  firstRun: number;
  runs: number;
}

type BatchTally = Tally & Pick<Batch, "scenario">;

interface Shared {
  scenarios: Scenario[];
  population: Population;
  warnings: Warning[];
}

/** Short enough for steady progress and even shards, and long enough to hide the cost of a message. */
const SUBJECTS_PER_TASK = 48;
const MOST_TASKS = 20_000;
const MOST_SUBJECTS = 1e9;

/** Runs come before scenarios, so that every curve has early points. */
function batchesOf(rehearsals: Rehearsal[], options: PlanOptions): Task<Batch>[] {
  const subjects = Math.max(...options.subjects);
  const studies = options.runs * rehearsals.length;
  if (studies * subjects > MOST_SUBJECTS) {
    throw new InputError(
      `The sweep would simulate ${formatCount(studies * subjects, "subject")}, over the limit of a billion. Lower --runs.`,
    );
  }
  const step = Math.ceil(Math.max(SUBJECTS_PER_TASK / subjects, studies / MOST_TASKS));
  return range(0, options.runs, step).flatMap((firstRun) =>
    rehearsals.map((rehearsal, scenario) => ({
      key: `design ${scenario + 1}, run ${firstRun + 1}`,
      input: { scenario, rehearsal, firstRun, runs: Math.min(step, options.runs - firstRun) },
    })),
  );
}

function ratesOf(scenario: Scenario, sizes: number[], tallies: Tally[]): DesignRates[] {
  const runs = sum(tallies, (tally) => tally.runs);
  return sizes.map((subjects, size) => ({
    ...{ ...scenario, subjects, runs },
    rates: byOutcome((outcome) =>
      runs === 0
        ? estimateOf(Number.NaN)
        : proportionEstimate(
            sum(tallies, ({ counts }) => counts[outcome][size]),
            runs,
          ),
    ),
  }));
}

function runsWarning({ runs, power }: PlanOptions): Warning[] {
  if ((proportionEstimate(runs, runs).lower ?? 0) >= power) return [];
  const message = `With ${formatCount(runs, "run")}, no design can be shown to reach a power of ${power}. Raise --runs.`;
  return [{ code: "few-runs", message }];
}

/** Outputs that are still `undefined` are left out, so that a front end can draw the curves as they fill in. */
function combine(outputs: (BatchTally | undefined)[], shared: Shared, options: PlanOptions): PlanBody {
  const { scenarios, population } = shared;
  const tallies = group(
    outputs.filter((output) => output !== undefined),
    ({ scenario }) => scenario,
  );
  const sizes = sizesOf(options.subjects);
  const designs = scenarios.flatMap((scenario, index) => ratesOf(scenario, sizes, tallies.get(index) ?? []));
  const [first] = scenarios;
  const { rates, runs, ...design } = greatest(
    designs.filter(
      ({ rule, ratio, conflict }) => rule === first.rule && ratio === first.ratio && conflict === first.conflict,
    ),
    (a, b) => a.trials - b.trials || a.subjects - b.subjects,
  ) as DesignRates;
  const recommendations = recommend(designs, options.power);
  return {
    rates,
    design,
    population,
    recommendations,
    designs,
    warnings: [...shared.warnings, ...runsWarning(options)],
  };
}

/** The power of a cue-combination study, from running its real analysis on simulated ones. */
export const analysis = defineAnalysis({
  name: "plan",
  options: planOptions,
  long: true,
  examples: [
    "cuekit plan --sigmas 1,1.5 --subjects 20 --trials 90,180,360 --out plan",
    "cuekit plan --rule best-cue --sigmas 1,1.5 --subjects 12 --trials 180 --runs 1000",
    "cuekit plan --pilot pilot/results.json --ratio 1,1.5,2 --trials 180 --power 0.9 --out plan",
  ],
  async prepare(options, host) {
    if (options.pilot === undefined && options.pilotGroup.length > 0) {
      throw new InputError("--pilot-group goes with --pilot. Name the pilot's results.json, or drop it.");
    }
    const pilot = options.pilot === undefined ? undefined : await readPilot(options.pilot, options.pilotGroup, host);
    const population = populationOf(options, pilot?.population);
    const sweep = sweepOf(options, population);
    const tasks = batchesOf(
      sweep.map(({ rehearsal }) => rehearsal),
      options,
    );
    const shared: Shared = {
      scenarios: sweep.map(({ scenario }) => scenario),
      population,
      warnings: pilot?.warnings ?? [],
    };
    return { tasks, shared, light: tasks.length === 1 };
  },
  runTask: ({ scenario, rehearsal, firstRun, runs }, { seed }): BatchTally => ({
    scenario,
    ...tallyStudies(rehearsal, seed, firstRun, runs),
  }),
  combine,
  present: presentPlan,
});
