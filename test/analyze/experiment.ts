import {
  createRandom,
  cueCombinationAnalysis,
  cueRuleObserver,
  linspace,
  memoryHost,
  runAnalysis,
} from "../../src/index.ts";

/** Simulated rows of subject, cue values and response; `offsets` lists each cue's distance from the level. */
export function simulateRows({
  rule = "optimal",
  parameters = {},
  offsets = [
    [0, Number.NaN],
    [Number.NaN, 0],
    [0, 0],
    [0.6, -0.6],
    [-0.6, 0.6],
  ],
  levels = linspace(-2.5, 2.5, 9),
  repeats = 40,
  subjects = 1,
  response = "choice",
  seed = 1,
  respond,
} = {}) {
  const random = createRandom(seed);
  const defaults = { sigma1: 1, sigma2: 1.5, sigma3: 2, bias1: 0, bias2: 0, bias3: 0, lapse: 0.02 };
  const linear = { sigma1: 1, sigma2: 1.5, gain: 1, offset: 0, motorSd: 0 };
  const observer = cueRuleObserver(rule, { cues: offsets[0].length, response });
  const predict = observer.predict({ ...(response === "choice" ? defaults : linear), ...parameters });
  const rows = [];
  for (let subject = 1; subject <= subjects; subject++) {
    for (const offset of offsets) {
      for (const level of levels) {
        const values = offset.map((distance) => level + distance);
        const prediction = predict(Object.fromEntries(values.map((value, cue) => [`cue${cue + 1}`, value])));
        for (let k = 0; k < repeats; k++) {
          const cues = Object.fromEntries(values.map((value, cue) => ["abc"[cue], value]));
          rows.push({
            subject: `S${subject}`,
            ...cues,
            response: respond?.(values, random) ?? prediction.sample(random),
          });
        }
      }
    }
  }
  return rows;
}

export async function analyze(rows, options = {}) {
  const cell = (value) => (Number.isNaN(value) ? "" : value);
  const text = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(cell))].join("\n");
  const host = memoryHost([{ name: "trials.csv", bytes: new TextEncoder().encode(text) }]);
  const layout = options.condition ? {} : { cues: ["a", "b"] };
  const given = { files: ["trials.csv"], subject: "subject", response: "response", draws: 1000, ...layout, ...options };
  return (await runAnalysis(cueCombinationAnalysis, given, { host })).result;
}
