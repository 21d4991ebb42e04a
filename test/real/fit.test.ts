import { describe, expect, test } from "vitest";
// The build is used because the test runner's module wrappers slow the integrals down.
import { fitAnalysis, runAnalysis } from "../../dist/index.js";
import { nodeHost } from "../../dist/node.js";
import { hasRealData, reference, sharedPath } from "../support/shared.ts";

// CUEKIT_ALL_FITS=1 runs all 215 reference fits in place of this sample.
const ALL = Boolean(process.env.CUEKIT_ALL_FITS);
const SAMPLE = /acerbi.* S04 |acerbi.* S01 joint|Discrete|Continuous.* (averaging|fusion)|liu.* S01 .*fixed/;

const STUDIES = {
  acerbi2018_heading: { study: "acerbi2018", slack: 0.05 },
  liu_audiovisual: { study: "liu", slack: 0.2 },
  "bci-toolbox/Discrete_sifi_1": { study: "bci-toolbox-counts", slack: 0.05 },
  "bci-toolbox/Continuous_SL_1": { study: "bci-toolbox-positions", slack: 0.2 },
};

const cases = (hasRealData ? reference("causal-fits").fits : [])
  .map((fit) => [[fit.data, fit.subject, fit.tasks, fit.strategy].filter(Boolean).join(" "), fit])
  .filter(([name]) => ALL || SAMPLE.test(name));

async function fitLike({ data, subject, tasks = "joint", strategy }, extra = {}) {
  const where = [...(subject ? [`subject=${subject}`] : []), ...(tasks === "joint" ? [] : [`task=${tasks}`])];
  const files = [sharedPath("data/trials", `${data}.csv`)];
  const options = { files, study: STUDIES[data].study, models: [strategy], where, ...extra };
  return (await runAnalysis(fitAnalysis, options, { host: nodeHost })).result.fits[0];
}

describe.skipIf(!hasRealData)("the reference fits", () => {
  test.for(cases)("%s is reached with default settings", { timeout: 900_000 }, async ([name, expected]) => {
    const fit = await fitLike(expected);
    const lead = (fit.logLikelihood - expected.logLik).toFixed(4);
    if (ALL) console.log(`${name}: ${lead} against the reference; ${fit.startsAgreeing} of ${fit.starts} starts agree`);
    // With a prior centred on 0, its width changes the sign of neither estimate, though the reference counts it.
    const idle = expected.data.startsWith("acerbi") && expected.strategy === "fixed" ? "priorSd" : "";
    const counted = Object.keys(expected.params).filter((name) => name !== idle);
    expect(Object.keys(fit.parameters).sort()).toEqual(counted.sort());
    expect(fit.logLikelihood).toBeGreaterThan(expected.logLik - STUDIES[expected.data].slack);
  });

  // A likelihood that was too high would pass the test above.
  test.for(cases)("%s has the same likelihood at the reference's parameters", async ([, expected]) => {
    const fit = await fitLike(expected, { fix: Object.entries(expected.params).map((entry) => entry.join("=")) });
    expect(fit.parameters).toEqual({});
    expect(Math.abs(fit.logLikelihood - expected.logLik)).toBeLessThan(STUDIES[expected.data].slack / 4);
  });
});
