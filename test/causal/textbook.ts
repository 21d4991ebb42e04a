/** The observers again, from the textbook formulas, in measurement space, by brute-force nested quadrature. */
import { gaussLegendre } from "../../src/numeric/gauss.ts";
import { normalCdf, normalPdf } from "../../src/numeric/normal.ts";
import { findRoot } from "../../src/numeric/search.ts";

/** The posterior given two measurements, when the observer takes their SDs to be sigma1 and sigma2. */
export function infer({ sigma1, sigma2, priorMean, priorSd, pCommon }, x1, x2) {
  const [v1, v2, vp] = [sigma1 ** 2, sigma2 ** 2, priorSd ** 2];
  const [d1, d2] = [(x1 - priorMean) ** 2, (x2 - priorMean) ** 2];
  const joint = v1 * v2 + v1 * vp + v2 * vp;
  const logCommon = -0.5 * (((x1 - x2) ** 2 * vp + d1 * v2 + d2 * v1) / joint + Math.log(joint));
  const logSeparate = -0.5 * (d1 / (v1 + vp) + d2 / (v2 + vp) + Math.log((v1 + vp) * (v2 + vp)));
  const [commonVariance, separateVariance] = [1 / (1 / v1 + 1 / v2 + 1 / vp), 1 / (1 / v1 + 1 / vp)];
  return {
    odds: Math.log(pCommon / (1 - pCommon)) + logCommon - logSeparate,
    fused: commonVariance * (x1 / v1 + x2 / v2 + priorMean / vp),
    separate: separateVariance * (x1 / v1 + priorMean / vp),
    commonSd: Math.sqrt(commonVariance),
    separateSd: Math.sqrt(separateVariance),
  };
}

/** The chance of saying "common", and the estimates given if so and if not. */
export function decide(strategy, values, x1, x2) {
  const { odds, fused, separate, commonSd, separateSd } = infer(values, x1, x2);
  const w = 1 / (1 + Math.exp(-odds));
  const fixed = Number(Math.abs(x1 - x2) < values.kappa);
  const common = { matching: w, fixed, fusion: 1, segregation: 0 }[strategy] ?? Number(odds > 0);
  if (strategy !== "averaging" && strategy !== "median") return { common, ifCommon: fused, ifNot: separate };
  const excess = (t) =>
    w * (normalCdf((t - fused) / commonSd) - 0.5) + (1 - w) * (normalCdf((t - separate) / separateSd) - 0.5);
  const mean = strategy === "averaging" || fused === separate;
  const blend = mean ? w * fused + (1 - w) * separate : findRoot(excess, separate, fused, 1e-12);
  return { common, ifCommon: blend, ifNot: blend };
}

const RULE = gaussLegendre(7);

function gauss(f, from, to) {
  let total = 0;
  for (let i = 0; i < 7; i++) total += RULE.weights[i] * f(from + ((to - from) * (RULE.nodes[i] + 1)) / 2);
  return (total * (to - from)) / 2;
}

function refine(f, from, to, whole, tolerance) {
  const middle = (from + to) / 2;
  const [left, right] = [gauss(f, from, middle), gauss(f, middle, to)];
  if (!(Math.abs(left + right - whole) > tolerance) || to - from < 1e-7) return left + right;
  return refine(f, from, middle, left, tolerance) + refine(f, middle, to, right, tolerance);
}

/** The mean of `f` over a normal variable, cut at `breaks` and into `parts`. */
function expectation(f, mean, sd, breaks, parts, tolerance) {
  const even = Array.from({ length: parts + 1 }, (_, i) => -7 + (14 * i) / parts);
  const ends = [...even, ...breaks.map((x) => (x - mean) / sd).filter((z) => Math.abs(z) < 7)].sort((a, b) => a - b);
  const weighted = (z) => normalPdf(z) * f(mean + sd * z);
  return ends
    .slice(1)
    .reduce((sum, to, i) => sum + refine(weighted, ends[i], to, gauss(weighted, ends[i], to), tolerance), 0);
}

/** The values of x1 at which the judgement switches or an estimate crosses one of `levels`. */
function breaksAt(strategy, values, s1, x2, levels) {
  const reach = 8 * values.sigma1;
  const [before, middle, after] = [-reach, 0, reach].map((step) => infer(values, s1 + step, x2).odds);
  const [a, b] = [(before + after) / 2 - middle, (after - before) / 2];
  const switches = (strategy === "matching" ? [-12, -4, 0, 4, 12] : [0]).flatMap((odds) =>
    [-1, 1].map((side) => s1 + (reach * (-b + side * Math.sqrt(b * b - 4 * a * (middle - odds)))) / (2 * a)),
  );
  const crossings = levels.flatMap((level) =>
    (strategy === "averaging" || strategy === "median" ? ["ifNot"] : ["ifCommon", "ifNot"]).map((which) =>
      findRoot((x1) => decide(strategy, values, x1, x2)[which] - level, s1 - reach, s1 + reach, 1e-12),
    ),
  );
  return [...switches, x2 - values.kappa, x2 + values.kappa, ...crossings];
}

/** P(common), P(right) or the density at `response`, for cue 1, without lapses. */
export function textbookValue(strategy, values, { s1, s2, task }, response = 0, parts = 28) {
  const { sigma1, sigma2, motorSd } = values;
  const pointing = task === "continuous";
  const score = (estimate) => (pointing ? normalPdf((response - estimate) / motorSd) / motorSd : Number(estimate > 0));
  const levels = pointing ? [-6, -2, 2, 6].map((z) => response + z * motorSd) : task === "unity" ? [] : [0];
  const given = (x2) => {
    const at = (x1) => {
      const { common, ifCommon, ifNot } = decide(
        task === "unity" && strategy === "median" ? "selection" : strategy,
        values,
        x1,
        x2,
      );
      return task === "unity" ? common : common * score(ifCommon) + (1 - common) * score(ifNot);
    };
    return expectation(at, s1, sigma1, breaksAt(strategy, values, s1, x2, levels), 4, 1e-10);
  };
  return expectation(given, s2, sigma2, [response, values.priorMean], parts, 1e-9);
}
