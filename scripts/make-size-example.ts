import { writeFileSync } from "node:fs";
import { createRandom, cueRuleObserver } from "../dist/index.js";

// A simulated two-interval experiment on the height of a bar, in mm, seen and felt by twelve optimal observers.
const STANDARD = 55;
const DIFFERENCES = [-8, -6, -4, -2, 0, 2, 4, 6, 8];
const CONFLICTS = [-4, -2, 0, 2, 4];
const REPEATS = 12;

const random = createRandom(1);
const lines = ["subject,blur,vision,touch,standard_vision,standard_touch,taller"];
for (let subject = 1; subject <= 12; subject++) {
  const vary = (sigma: number): number => sigma * Math.exp(0.15 * random.normal());
  const [touch, vision] = [vary(4.2), { low: vary(3.2), high: vary(5.5) }];
  const run = (blur: "low" | "high" | "", standard: number[], repeats: number): void => {
    const parameters = { sigma1: vision[blur || "low"], sigma2: touch, bias1: 0, bias2: 0, lapse: 0.02 };
    const predict = cueRuleObserver("optimal").predict(parameters);
    for (const difference of DIFFERENCES) {
      const judged = standard.map((value) => (Number.isNaN(value) ? value : STANDARD + difference));
      const prediction = predict({ cue1: judged[0] - standard[0], cue2: judged[1] - standard[1] });
      const cells = [...judged, ...standard].map((value) => (Number.isNaN(value) ? "" : value));
      for (let k = 0; k < repeats; k++) lines.push([`S${subject}`, blur, ...cells, prediction.sample(random)].join());
    }
  };
  run("", [Number.NaN, STANDARD], 2 * REPEATS);
  for (const blur of ["low", "high"] as const) {
    run(blur, [STANDARD, Number.NaN], 2 * REPEATS);
    for (const conflict of CONFLICTS) run(blur, [STANDARD + conflict / 2, STANDARD - conflict / 2], REPEATS);
  }
}
writeFileSync(new URL("../examples/data/simulated-size.csv", import.meta.url), `${lines.join("\n")}\n`);
