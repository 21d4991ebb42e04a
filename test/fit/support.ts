import { causalObserver, createRandom, fitAnalysis, memoryHost, runAnalysis } from "../../src/index.ts";

export const TRUTH = {
  ...{ sigma1: 6, sigma2: 2, priorMean: 0, priorSd: 15, pCommon: 0.5, kappa: 10, lapse: 0.02, motorSd: 1 },
  ...{ gain1: 1, gain2: 1, bias1: 0, bias2: 0, eccentricity1: 0, eccentricity2: 0 },
};
export const PLACES = [-16, -8, 0, 8, 16];

/** Simulated rows of `subject,task,sound,light,response`, for every pair of places. The sound is reported. */
export function simulatedRows({
  strategy = "averaging",
  subject = "A",
  task = "unity",
  repeats = 20,
  values = {},
  seed = 1,
} = {}) {
  const random = createRandom(seed, subject, task, strategy);
  const predict = causalObserver(strategy, { buttons: PLACES, lapseRange: [-30, 30] }).predict({ ...TRUTH, ...values });
  return PLACES.flatMap((s1) =>
    PLACES.flatMap((s2) => {
      const prediction = predict({ s1, s2, task, report: "1" });
      return Array.from({ length: repeats }, () => [subject, task, s1, s2, prediction.sample(random)]);
    }),
  );
}

export const csvOf = (rows, header = "subject,task,sound,light,response") => [header, ...rows].join("\n");
export const studyOf = (content) => JSON.stringify({ format: "cuekit-study", version: 1, ...content });

export function hostOf(texts, modules = {}) {
  const files = Object.entries(texts).map(([name, text]) => ({ name, bytes: new TextEncoder().encode(text) }));
  return memoryHost(files, modules);
}

/** Fits a table given as text, with a study given as an object and a module's exports as `mine`. */
export async function fit(csv, { study, mine, ...options } = {}) {
  const host = hostOf({ "trials.csv": csv, "study.json": studyOf(study) }, { "./mine.ts": mine });
  const given = { files: ["trials.csv"], study: study && "study.json", models: mine && ["./mine.ts"], ...options };
  return (await runAnalysis(fitAnalysis, given, { host })).result;
}

export const UNITY = { subject: "subject", cues: ["sound", "light"], task: "unity" };
export const BUTTONS = { ...UNITY, task: "buttons", report: "sound" };
