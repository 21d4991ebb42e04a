import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { probabilityOf } from "../../src/model/prediction.ts";
import { causalObserver } from "../../src/observers/causal.ts";

const { cases } = JSON.parse(readFileSync(new URL("../fixtures/causal-probabilities.json", import.meta.url), "utf8"));

function errorOf({ strategy, task, s1, s2, params, buttons, lapseRange, response, value }, report) {
  const swapped = { ...params, sigma1: params.sigma2, sigma2: params.sigma1 };
  const predict = causalObserver(strategy, { buttons, lapseRange }).predict(report === "1" ? params : swapped);
  const prediction = predict(report === "1" ? { s1, s2, task, report } : { s1: s2, s2: s1, task, report });
  if (task === "continuous") return Math.abs(probabilityOf(prediction, response) / value - 1);
  if (task !== "buttons") return Math.abs(probabilityOf(prediction) - value);
  return Math.max(...buttons.map((button, i) => Math.abs(probabilityOf(prediction, button) - value[i])));
}

test("the reference holds 215 cases", () => expect(cases).toHaveLength(215));

test.each(cases)("case $id: $strategy, $task, as either cue", (each) => {
  for (const report of ["1", "2"]) expect(errorOf(each, report)).toBeLessThan(each.task === "continuous" ? 1e-3 : 1e-5);
});
