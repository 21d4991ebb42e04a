import { describe, expect, test } from "vitest";
import { cuekitJson } from "../support/cli.ts";
import { hasRealData, reference, sharedPath } from "../support/shared.ts";

const analyze = (file, flags) =>
  cuekitJson([
    "analyze",
    sharedPath("data/trials", file),
    ...`--subject subject --response response ${flags}`.split(" "),
  ]);
const dobs = (flags = "") =>
  analyze("dobs2017_face_form_motion.csv", `--cues form,motion --by old:form ${flags}`.trim());
const HEADING = "--condition cue --combined both --level heading --by coherence";

function expectClassical({ observers }, rows, factor, [a, b]) {
  expect(observers).toHaveLength(rows.length);
  for (const row of rows.filter(({ excluded }) => !excluded)) {
    const ours = observers.find(({ subject, group }) => subject === row.subject && Number(group[factor]) === row.group);
    const errors = [
      ours.sigma[a].estimate / row.sigmaA - 1,
      ours.sigma[b].estimate / row.sigmaB - 1,
      ours.combinedSigma.predicted.estimate / row.sigmaPredicted - 1,
      ours.combinedSigma.observed.estimate / row.sigmaObserved - 1,
      (ours.pse[a].estimate - row.pseA) / row.sigmaA,
      (ours.pse[b].estimate - row.pseB) / row.sigmaB,
      ours.weight[a].predicted.estimate - row.weightAPredicted,
      (ours.weight[a].observed.estimate ?? 0) - (row.weightAObserved ?? 0),
    ];
    expect(Math.max(...errors.map(Math.abs)), `${row.subject} ${row.group}`).toBeLessThan(1e-4);
  }
}

describe.skipIf(!hasRealData)("cue combination on real data", () => {
  test("the classical analysis of Dobs et al. matches R, in both layouts", () => {
    const rows = reference("optimality-ml").rows.dobs2017;
    expectClassical(dobs("--method ml --lapse 0"), rows, "old", ["form", "motion"]);
    const labels = "--condition cue --combined both --level level --by old:form --method ml --lapse 0";
    const conflict = "--conflict conflict --conflict-cue form --conflict-in judged --conflict-shift half";
    expectClassical(analyze("dobs2017_face_form_motion.csv", `${labels} ${conflict}`), rows, "old", ["form", "motion"]);
  });

  test("the classical analysis of Drugowitsch et al. matches R", () => {
    const result = analyze("drugowitsch2014_heading.csv", `${HEADING} --method ml --lapse 0`);
    expectClassical(result, reference("optimality-ml").rows.drugowitsch2014, "coherence", ["visual", "vestibular"]);
  });

  test("the observers of Drugowitsch et al. fail the threshold test at high coherence, as published", () => {
    const { groups } = analyze("drugowitsch2014_heading.csv", HEADING);
    expect(groups.find(({ group }) => group.coherence === "0.7").findings.optimal).toBe("rejected");
  });

  test("the weak motion cues of Dobs S10 and S13 are flagged, and do not distort the group", () => {
    const all = dobs();
    for (const { sigma, weight, warnings } of all.observers.filter(({ subject }) => ["S10", "S13"].includes(subject))) {
      expect(warnings.some(({ code, message }) => /weak-cue|not-identified/.test(code) && /motion/.test(message))).toBe(
        true,
      );
      expect(sigma.motion.lower).toBeGreaterThan(0.6);
      expect(weight.motion.predicted.estimate).toBeLessThan(0.1);
    }
    const without = dobs("--where subject!=S10 --where subject!=S13");
    for (const [i, { tests, sigma, findings }] of all.groups.entries()) {
      expect(sigma.motion.estimate).toBeCloseTo(without.groups[i].sigma.motion.estimate, 6);
      expect(Math.abs(tests.benefit.estimate - without.groups[i].tests.benefit.estimate)).toBeLessThan(0.05);
      expect(findings).toEqual(without.groups[i].findings);
    }
  });
});
