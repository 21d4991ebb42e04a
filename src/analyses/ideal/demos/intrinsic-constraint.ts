import { infer } from "../../../bayes/posterior.ts";
import { intrinsicConstraint } from "../../../observers/ideal/intrinsic-constraint.ts";
import { linearModel, rangeAround } from "../../../observers/ideal/linear.ts";
import { defineDemo, linear, NOT_NEGATIVE, positive } from "../demo.ts";
import { barPanel } from "../panels.ts";

export const intrinsicConstraintDemo = defineDemo({
  name: "intrinsic-constraint",
  title: "The intrinsic-constraint rule",
  notice:
    "This rival takes the length of the vector of cue signals. Its thresholds equal the ideal observer's, so discrimination cannot tell the two apart. Perceived depth can: here it grows when a cue is added, while the ideal observer's stays at the truth.",
  settings: {
    depth: linear(10, [1, 20], "cm", "Depth shown by both cues", { limits: NOT_NEGATIVE }),
    gain1: positive(0.9, [0.1, 2], "", "Signal of the first cue for each cm of depth"),
    gain2: positive(0.6, [0.1, 2], "", "Signal of the second cue for each cm of depth"),
    noise: positive(0.5, [0.05, 2], "", "SD of each signal"),
  },
  outputs: {
    perceived1: "Perceived depth from the first cue alone (cm)",
    perceived2: "Perceived depth from the second cue alone (cm)",
    perceived: "Perceived depth from both (cm)",
    threshold: "Threshold with both, as an SD (cm)",
    idealPerceived: "The ideal observer's estimate from the same signals (cm)",
    idealThreshold: "Its threshold (cm)",
  },
  compute({ depth, gain1, gain2, noise }) {
    const rules = [[gain1], [gain2], [gain1, gain2]].map((gains) => intrinsicConstraint(depth, gains, noise));
    const sds = [noise / gain1, noise / gain2];
    const ideal = infer(linearModel(rangeAround([depth], sds), sds), { cue1: depth, cue2: depth }).marginal("value");
    const [first, second, both] = rules;
    return {
      values: {
        perceived1: first.perceived,
        perceived2: second.perceived,
        ...both,
        idealPerceived: ideal.mean,
        idealThreshold: ideal.sd,
      },
      figures() {
        const bars = (key: keyof typeof both, idealValue: number) =>
          [
            ["Cue 1", first[key], 0],
            ["Cue 2", second[key], 1],
            ["Both", both[key], 2],
            ["Both, ideal", idealValue, "combined"],
          ] as const;
        const panels = [
          barPanel("Perceived depth", "Depth (cm)", bars("perceived", ideal.mean)),
          barPanel("Threshold", "SD (cm)", bars("threshold", ideal.sd)),
        ];
        const caption =
          "The first three bars of each panel follow the intrinsic-constraint rule, for signals well above the noise.";
        return [
          { id: "intrinsic-constraint", title: "Intrinsic constraint against the ideal observer", caption, panels },
        ];
      },
    };
  },
});
