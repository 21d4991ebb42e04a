import { writeFileSync } from "node:fs";
import { causalObserver, createRandom } from "../dist/index.js";

// A simulated experiment in which four model-averaging observers hear a sound and see a light, in degrees of azimuth.
// They point to the sound, point to a light shown alone, or say whether the two came from the same place.
const PLACES = [-16, -8, 0, 8, 16];
const ABSENT = Number.NaN;
const REPEATS = 6;

const random = createRandom(1);
const observer = causalObserver("averaging", { lapseRange: [-30, 30] });
const lines = ["subject,task,blur,sound,light,response"];
for (let subject = 1; subject <= 4; subject++) {
  const vary = (value: number): number => value * Math.exp(0.15 * random.normal());
  const light = { low: vary(1.5), high: vary(4) };
  const shared = {
    ...{ sigma1: vary(6), priorMean: 0, priorSd: vary(15), pCommon: vary(0.5), motorSd: 1.5, lapse: 0.02 },
    ...{ gain1: 1, gain2: 1, bias1: 0, bias2: 0, eccentricity1: 0, eccentricity2: 0 },
  };
  const run = (task: "point" | "same", blur: "low" | "high" | "", s1: number, s2: number): void => {
    const predict = observer.predict({ ...shared, sigma2: light[blur || "low"] });
    const prediction = predict({
      s1,
      s2,
      task: task === "same" ? "unity" : "continuous",
      report: Number.isNaN(s1) ? "2" : "1",
    });
    const cells = [s1, s2].map((value) => (Number.isNaN(value) ? "" : value));
    for (let k = 0; k < REPEATS; k++) {
      lines.push([`S${subject}`, task, blur, ...cells, Number(prediction.sample(random).toFixed(1))].join());
    }
  };
  for (const sound of PLACES) run("point", "", sound, ABSENT);
  for (const blur of ["low", "high"] as const) {
    for (const place of PLACES) {
      run("point", blur, ABSENT, place);
      for (const sound of PLACES) for (const task of ["point", "same"] as const) run(task, blur, sound, place);
    }
  }
}
writeFileSync(new URL("../examples/data/simulated-ventriloquism.csv", import.meta.url), `${lines.join("\n")}\n`);
