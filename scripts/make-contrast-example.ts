import { writeFileSync } from "node:fs";
import { createRandom, psychometricCurve } from "../dist/index.js";

// A simulated two-alternative detection task: three subjects, with and without a mask that raises the threshold.
const CONTRASTS = [0.005, 0.008, 0.012, 0.018, 0.027, 0.04, 0.06, 0.1];
const REPEATS = 40;

const random = createRandom(1);
const lines = ["subject,mask,contrast,correct"];
for (let subject = 1; subject <= 3; subject++) {
  const threshold = 0.015 * Math.exp(0.15 * random.normal());
  for (const [mask, pse] of Object.entries({ absent: threshold, present: 1.8 * threshold })) {
    const curve = psychometricCurve(
      { pse, sigma: 0.45 * pse, lapse: 0.02 },
      { sigmoid: "weibull", asymptotes: "2afc" },
    );
    for (let k = 0; k < REPEATS; k++) {
      for (const contrast of CONTRASTS) {
        lines.push([`S${subject}`, mask, contrast, Number(random.uniform() < curve(contrast))].join());
      }
    }
  }
}
writeFileSync(new URL("../examples/data/simulated-contrast.csv", import.meta.url), `${lines.join("\n")}\n`);
