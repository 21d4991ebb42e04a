import { deviation, mean } from "d3-array";
import { analysis } from "../../src/analyses/analyze/analysis.ts";
import { memoryHost, runAnalysis } from "../../src/analyses/run.ts";
import { createCueProcedure } from "../../src/inference/adaptive/cue-procedure.ts";
import { linspace } from "../../src/numeric/elementary.ts";
import { normalCdf } from "../../src/numeric/normal.ts";
import { createRandom } from "../../src/numeric/random.ts";

const LAPSE = 0.02;

/** A simulated subject: each sigma varies by 20% between subjects, and each cue has a small bias of its own. */
export function simulatedSubject(seed, { sigmas: typical = [1, 1.5], rule = "optimal" } = {}) {
  const random = createRandom(seed, "subject");
  const sigmas = typical.map((sigma) => sigma * Math.exp(0.2 * random.normal()));
  const biases = typical.map(() => 0.2 * random.normal());
  const predicted = sigmas[1] ** 2 / (sigmas[0] ** 2 + sigmas[1] ** 2);
  const weight = rule === "optimal" ? predicted : Number(sigmas[0] < sigmas[1]);
  const spread = (w) => Math.hypot(w * sigmas[0], (1 - w) * sigmas[1]);
  const respond = ({ a, b }) => {
    const w = a === null ? 0 : b === null ? 1 : weight;
    const z = (w * (a - biases[0]) + (1 - w) * (b - biases[1])) / spread(w);
    return Number(random.uniform() < LAPSE / 2 + (1 - LAPSE) * normalCdf(z));
  };
  return { seed, sigmas, weight, predicted, combined: spread(weight), respond };
}

/** Five curves (each cue alone, and conflicts of 0 and ±1 `unit`), each at 9 levels over ±2 units. */
export function constantTrials({ respond }, repeats, unit = 1.25) {
  const stimuli = linspace(-2 * unit, 2 * unit, 9).flatMap((level) => [
    { a: level, b: null },
    { a: null, b: level },
    ...[-unit, 0, unit].map((conflict) => ({ a: level + conflict / 2, b: level - conflict / 2 })),
  ]);
  return stimuli.flatMap((values) => Array.from({ length: repeats }, () => ({ values, response: respond(values) })));
}

/** The same conflicts, and a choice of 25 levels over ±3 units. */
export function adaptiveTrials({ respond, seed }, count, unit = 1.25) {
  const levels = linspace(-3 * unit, 3 * unit, 25);
  const procedure = createCueProcedure({ cues: ["a", "b"], levels, conflicts: [-unit, 0, unit], seed });
  while (procedure.trialCount < count) {
    const values = procedure.next();
    procedure.record(values, respond(values));
  }
  return procedure.toJSON().trials;
}

/** The result of `cuekit analyze` for a list of trials from each subject. */
async function analyzeTrials(bySubject) {
  const rows = bySubject.flatMap((trials, s) =>
    trials.map(({ values, response }) => [`S${String(s).padStart(4, "0")}`, values.a, values.b, response].join()),
  );
  const file = { name: "simulated.csv", bytes: new TextEncoder().encode(["subject,a,b,response", ...rows].join("\n")) };
  const settings = { files: [file.name], subject: "subject", cues: ["a", "b"], response: "response", draws: 600 };
  return (await runAnalysis(analysis, settings, { host: memoryHost([file]) })).result;
}

function score(estimates, truths, scale = (value) => value) {
  const errors = estimates.map(({ estimate }, i) => scale(estimate ?? Number.NaN) - scale(truths[i]));
  return {
    bias: mean(errors),
    biasError: deviation(errors) / Math.sqrt(errors.length),
    error: Math.sqrt(mean(errors, (error) => error ** 2)),
    coverage: mean(estimates, ({ lower, upper }, i) => Number(lower <= truths[i] && truths[i] <= (upper ?? 1e9))),
    missing: errors.filter(Number.isNaN).length,
  };
}

/** Bias, root-mean-square error and coverage of 95% intervals, against the subjects' true values. */
function scoreStudy(subjects, observers) {
  const against = (estimateOf, truthOf, scale) => score(observers.map(estimateOf), subjects.map(truthOf), scale);
  return {
    observed: against(
      (fit) => fit.weight.a.observed,
      (subject) => subject.weight,
    ),
    predicted: against(
      (fit) => fit.weight.a.predicted,
      (subject) => subject.predicted,
    ),
    singleSigma: against(
      (fit) => fit.sigma.a,
      (subject) => subject.sigmas[0],
      Math.log,
    ),
    combinedSigma: against(
      (fit) => fit.combinedSigma.observed,
      (subject) => subject.combined,
      Math.log,
    ),
  };
}

/** Runs studies of 12 simulated subjects through a design and the analysis, and scores all that it reports. */
export async function simulateStudies(studies, trialsOf, population = {}) {
  const [subjects, observers, findings] = [[], [], []];
  for (let study = 0; study < studies; study++) {
    const group = Array.from({ length: 12 }, (_, i) => simulatedSubject(1000 + 12 * study + i, population));
    const result = await analyzeTrials(group.map(trialsOf));
    subjects.push(...group);
    observers.push(...result.observers);
    findings.push(result.groups[0].findings);
  }
  const count = (finding, value) => findings.filter((found) => found[finding] === value).length;
  return {
    scores: scoreStudy(subjects, observers),
    beatsBestCue: count("beatsBestCue", "yes"),
    optimalRejected: count("optimal", "rejected"),
  };
}
