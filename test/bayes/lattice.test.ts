import { expect, test } from "vitest";
import { normal } from "../../src/bayes/distributions.ts";
import { fixedAt, NoisyEstimate, probabilityGreater } from "../../src/bayes/responses.ts";
import { Readout } from "../../src/bayes/spread.ts";
import { logistic, logit } from "../../src/numeric/elementary.ts";
import { logNormalPdf } from "../../src/numeric/normal.ts";
import causal from "../fixtures/causal-probabilities.json";

/** The causal-inference rule in closed form, so that only the integration over noise is on trial. */
function ruleOf({ task, strategy, params: { sigma1, sigma2, priorMean, priorSd, pCommon } }) {
  const shrink = priorSd ** 2 / (priorSd ** 2 + sigma1 ** 2);
  const variance = shrink * sigma1 ** 2;
  return ({ x1, x2 }) => {
    const alone = priorMean + shrink * (x1 - priorMean);
    const logRatio =
      logNormalPdf(x2, alone, Math.sqrt(variance + sigma2 ** 2)) -
      logNormalPdf(x2, priorMean, Math.hypot(sigma2, priorSd));
    const common = logistic(logit(pCommon) + logRatio);
    const pull = (variance / (variance + sigma2 ** 2)) * (x2 - alone);
    return task === "unity" ? common - 0.5 : alone + pull * (strategy === "averaging" ? common : Number(common > 0.5));
  };
}

function errorOf(row, fineness) {
  const { lapse, motorSd, sigma1, sigma2 } = row.params;
  const noises = Object.entries({ x1: normal(row.s1, sigma1), x2: normal(row.s2, sigma2) });
  const spread = (purpose) => new Readout(ruleOf(row), { fineness }).spreadOf(noises, purpose);
  if (row.task !== "continuous")
    return Math.abs(
      lapse / 2 + (1 - lapse) * probabilityGreater(spread({ blur: 0, criterion: 0 }), fixedAt(0)) - row.value,
    );
  const density = Math.exp(new NoisyEstimate(spread({ blur: motorSd }), motorSd).logProbability(row.response));
  return row.value > 1e-3
    ? Math.abs((lapse / (row.lapseRange[1] - row.lapseRange[0]) + (1 - lapse) * density) / row.value - 1)
    : 0;
}

test.each([
  [1, { smooth: 0.001, jumping: 0.005, density: 0.03 }],
  [2, { smooth: 0.0002, jumping: 0.002, density: 0.002 }],
])("at a fineness of %d, response probabilities are as close as the docs say", (fineness, allowed) => {
  const rows = causal.cases.filter(
    ({ task, strategy, s1, s2, params }) =>
      ["averaging", "selection"].includes(strategy) &&
      task !== "buttons" &&
      s1 !== null &&
      s2 !== null &&
      params.pCommon % 1 !== 0,
  );
  expect(rows).toHaveLength(77);
  for (const row of rows) {
    const kind = row.task === "continuous" ? "density" : row.strategy === "averaging" ? "smooth" : "jumping";
    expect(errorOf(row, fineness), `case ${row.id}`).toBeLessThan(allowed[kind]);
  }
});
