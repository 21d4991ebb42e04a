import { describe, expect, it } from "vitest";
import { fitPsychometric } from "../../src/inference/psychometric/fit.ts";
import { codesOf } from "../psychometric/simulate.ts";
import { cuekitJson } from "../support/cli.ts";
import { hasRealData, reference, sharedPath } from "../support/shared.ts";

const dataOf = ({ data }) => ({
  levels: data.map(({ level }) => level),
  responses: data.map(({ nYes }) => nYes),
  totals: data.map(({ nTotal }) => nTotal),
});
const run = (file, flags) => cuekitJson(["psychometric", sharedPath("data/trials", file), ...flags.split(" ")]);
const DOBS = "dobs2017_face_form_motion.csv";
const HEADING = "drugowitsch2014_heading.csv";

describe.skipIf(!hasRealData)("psychometric functions on real data", () => {
  it("matches every probit regression from the trial tables", () => {
    const classical = "--method ml --lapse 0 --resamples 200";
    const faces = `--level level --response response ${classical}`;
    const fits = [
      run(DOBS, `${faces} --by subject,cue,old,conflict --where cue!=motion`),
      run(DOBS, `${faces} --by subject,cue --where cue=motion`),
      run(HEADING, `--level heading --response response --by subject,cue,coherence ${classical}`),
      run(
        "dallmann2015_tactile_speed_counts.csv",
        `--level speed --response n_faster --total n_total --by subject,vibration_hz ${classical}`,
      ),
    ].flatMap((result) => result.fits);
    const expected = reference("probit-ml").fits;
    expect(fits).toHaveLength(expected.length);
    for (const row of expected) {
      const fit = fits.find(({ group }) =>
        Object.entries(group).every(([key, value]) => value === String(row[key] ?? "") || value === ""),
      );
      expect(fit.direction, row.id).toBe(row.sigma > 0 ? "rising" : "falling");
      expect(fit.sigma.estimate / Math.abs(row.sigma), row.id).toBeCloseTo(1, 5);
      expect((fit.pse.estimate - row.pse) / row.sigma, row.id).toBeCloseTo(0, 5);
      expect(fit.logLikelihood, row.id).toBeCloseTo(row.logLikBernoulli, 7);
      expect(fit.goodnessOfFit.deviance, row.id).toBeCloseTo(row.deviance, 5);
    }
  });

  it("matches the exact posteriors within 3% of each interval's length", () => {
    let worst = 0;
    for (const row of reference("psychometric-bayes").fits) {
      const { experiment_type: type, sigmoid } = row.options;
      const asymptotes = { "equal asymptote": "equal", "yes/no": "free" }[type] ?? type.toLowerCase();
      const fit = fitPsychometric(dataOf(row), { asymptotes, sigmoid });
      const pairs = [
        [fit.pse, row.exact.threshold],
        [fit.width, row.exact.width],
      ];
      for (const [{ estimate, lower, upper }, { mean, ci95 }] of pairs) {
        const errors = [estimate - mean, lower - ci95[0], upper - ci95[1]];
        expect([estimate, lower, upper], row.id).not.toContain(null);
        worst = Math.max(worst, ...errors.map((error) => Math.abs(error) / (ci95[1] - ci95[0])));
      }
      const gap = fit.lapse.estimate / (asymptotes === "equal" ? 2 : 1);
      expect(gap / row.exact.lambda.mean, row.id).toBeCloseTo(1, 1);
      expect(fit.overdispersion.estimate / row.exact.eta.mean, row.id).toBeCloseTo(1, 1);
    }
    console.log(`Largest error: ${(100 * worst).toFixed(1)}% of the interval`);
    expect(worst).toBeLessThan(0.03);
  });

  it("reproduces the published heading thresholds with a shared lapse rate", () => {
    const flags = "--level heading --response response --by subject,cue,coherence --share-lapse subject --method ml";
    const { fits } = run(HEADING, flags);
    let close = 0;
    for (const { subject, lapse, logLikBernoulli, functions } of reference("drugowitsch-published").subjects) {
      const own = fits.filter(({ group }) => group.subject === subject);
      expect(own.reduce((total, fit) => total + fit.logLikelihood, 0)).toBeCloseTo(logLikBernoulli, 4);
      for (const { id, sigma, sigmaPublished } of functions) {
        const fit = own.find(({ group }) => ["drugowitsch", ...Object.values(group)].filter(Boolean).join("/") === id);
        expect(fit.lapse.estimate).toBeCloseTo(lapse, 4);
        expect(fit.sigma.estimate / sigma).toBeCloseTo(1, 3);
        if (Math.abs(fit.sigma.estimate / sigmaPublished - 1) < 0.05) close++;
      }
    }
    expect(close).toBeGreaterThanOrEqual(45);
  });

  it.each(["bayes", "ml"])("flags the two weak motion cues, and makes neither look precise, by %s", (method) => {
    const { fits } = run(DOBS, `--level level --response response --by subject --where cue=motion --method ${method}`);
    const [weak, atChance] = ["S10", "S13"].map((subject) => fits.find(({ group }) => group.subject === subject));
    expect(codesOf(atChance)).toContain("not-identified");
    expect(atChance.sigma.upper).toBeNull();
    expect(weak.warnings).not.toEqual([]);
    expect(weak.sigma.upper ?? Infinity).toBeGreaterThan(1.58);
    for (const { sigma } of [weak, atChance]) {
      expect(sigma.estimate ?? Infinity).toBeGreaterThan(1.5);
      expect(sigma.lower).toBeGreaterThan(0.3);
    }
  });

  it("names the cause when left and right are fitted as percent correct", () => {
    const flags = "--level level --response response --where subject=S01 --where cue=form --asymptotes 2afc";
    const [{ warnings }] = run(DOBS, flags).fits;
    expect(warnings[0]).toMatchObject({ code: "poor-fit", message: expect.stringMatching(/left and right/) });
  });
});
