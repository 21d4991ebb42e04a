import { poissonPopulation } from "../../../bayes/compound.ts";
import { infer } from "../../../bayes/posterior.ts";
import type { Mark } from "../../../figures/figure.ts";
import { createRandom } from "../../../numeric/random.ts";
import { meanCounts, populationModel, preferredDirections } from "../../../observers/ideal/population.ts";
import { ADVANCED, defineDemo, linear, NOT_NEGATIVE, positive } from "../demo.ts";
import { densityPanel } from "../panels.ts";

const STYLES = [
  { series: "First population", colour: 0 },
  { series: "Second population", colour: 1 },
  { series: "Summed spikes", colour: "combined" },
] as const;
const GAIN = { limits: [1e-3, 1e6] } as const;

export const populationDemo = defineDemo({
  name: "population",
  title: "Population codes",
  notice:
    "Each population's spikes imply a likelihood over direction, which narrows as the gain rises. A third population that only adds the spikes implies the product of the two likelihoods, so summing is enough for optimal combination.",
  settings: {
    direction1: linear(-10, [-90, 90], "deg", "Direction shown to the first population"),
    direction2: linear(10, [-90, 90], "deg", "Direction shown to the second population"),
    gain1: positive(6, [0.5, 50], "spikes", "Peak count of the first population", GAIN),
    gain2: positive(2, [0.5, 50], "spikes", "Peak count of the second population", GAIN),
    trial: linear(1, [1, 20], "", "Which simulated trial to show", { step: 1 }),
    tuningWidth: positive(30, [10, 60], "deg", "Width of the tuning curves", { limits: [3, 1000] }),
    neurons: linear(24, [8, 64], "", "Neurons in each population", { step: 1, limits: [2, 1000], ...ADVANCED }),
    baseline: linear(0.02, [0, 0.5], "", "Untuned firing, as a share of the gain", {
      limits: NOT_NEGATIVE,
      ...ADVANCED,
    }),
  },
  outputs: {
    mean1: "Mean direction from the first population (deg)",
    sd1: "Its circular SD (deg)",
    mean2: "Mean direction from the second population (deg)",
    sd2: "Its circular SD (deg)",
    productMean: "Mean direction from the product of the likelihoods (deg)",
    productSd: "Its circular SD (deg)",
    sumMean: "Mean direction from the summed spikes (deg)",
    sumSd: "Its circular SD (deg)",
  },
  compute(s, { seed }) {
    const [first, second] = [meanCounts(s.direction1, s.gain1, s), meanCounts(s.direction2, s.gain2, s)].map(
      (rates, i) => poissonPopulation(rates).sample?.(createRandom(seed, "population", s.trial, i)) ?? [],
    );
    const sum = first.map((count, k) => count + second[k]);
    const model = populationModel(s);
    const marginals = [{ first }, { second }, { sum }, { first, second }].map((cues) =>
      infer(model, cues).marginal("direction"),
    );
    const [[mean1, sd1], [mean2, sd2], [sumMean, sumSd], [productMean, productSd]] = marginals.map(({ mean, sd }) =>
      Number.isNaN(mean) ? [null, null] : [mean, sd],
    );
    const message = "A population's spikes favour no direction on this trial, so it has no mean. Raise its gain.";
    return {
      values: { mean1, sd1, mean2, sd2, productMean, productSd, sumMean, sumSd },
      warnings: [mean1, mean2, sumMean].includes(null) ? [{ code: "no-direction", message }] : [],
      figures() {
        const preferred = preferredDirections(s.neurons);
        const marks = [first, second, sum].map(
          (counts, i): Mark => ({
            type: "points",
            points: counts.map((y, k) => ({ x: preferred[k], y, open: i === 2 })),
            ...STYLES[i],
          }),
        );
        const reach = Math.min(180, Math.max(...marginals.map(({ mean, sd }) => Math.abs(mean) + 4 * sd || 180)));
        const curves = marginals.map(
          (marginal, i) => [marginal, STYLES[i] ?? { series: "Product", colour: "predicted", dashed: true }] as const,
        );
        const panels = [
          {
            title: "Spikes on one simulated trial",
            x: { label: "Preferred direction (deg)", domain: [-180, 180] as const },
            y: { label: "Spike count" },
            marks,
          },
          densityPanel("Direction (deg)", curves, { title: "What the spikes imply", window: [-reach, reach] }),
        ];
        const caption =
          "The likelihood from the summed spikes lies on the product of the two populations' likelihoods.";
        return [{ id: "population", title: "Population codes", caption, panels }];
      },
    };
  },
});
