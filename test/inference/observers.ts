import { choice, defineObserver, normalEstimate } from "../../src/index.ts";

export const gaussian = defineObserver({
  name: "gaussian",
  stimulus: {},
  parameters: { mean: { range: [-50, 50] }, sd: { range: [0.01, 100], scale: "log" } },
  predict:
    ({ mean, sd }) =>
    () =>
      normalEstimate(mean, sd),
});

export const coin = defineObserver({
  name: "coin",
  stimulus: {},
  parameters: { p: { range: [0, 1] } },
  predict:
    ({ p }) =>
    () =>
      choice(p),
});

export function tosses(heads, total) {
  const seen = [
    [0, total - heads],
    [1, heads],
  ].filter(([, count]) => count > 0);
  return [{ stimulus: {}, factors: {}, responses: seen.map(([side]) => side), counts: seen.map(([, count]) => count) }];
}
