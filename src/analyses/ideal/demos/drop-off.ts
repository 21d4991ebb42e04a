import type { Decision } from "../../../bayes/decision.ts";
import type { Axis, Panel } from "../../../figures/figure.ts";
import { linspace } from "../../../numeric/elementary.ts";
import { planThrow, planWalk } from "../../../observers/ideal/drop-off.ts";
import { defineDemo, linear, positive } from "../demo.ts";
import { dotAt, line, ruleAt } from "../panels.ts";

function gainPanel(title: string, decision: Decision<number>, edge: number, actions: number[], y: Axis): Panel {
  const marks = [
    line(actions, (action) => decision.gainOf(action), { series: "Expected gain", colour: 0 }),
    ruleAt({ x: edge }, "Likeliest edge"),
    dotAt(decision.action, decision.expectedGain, { series: "Best action", colour: "combined" }),
  ];
  return { title, x: { label: "Planned distance (m)" }, y, marks };
}

export const dropOffDemo = defineDemo({
  name: "drop-off",
  title: "Walking towards a drop-off",
  notice:
    "A fall costs far more than a last step gains, so the best plan stops well short of the likeliest edge, and shorter as the belief or the motor noise widens. A ball thrown at the edge has a symmetric loss, and its best aim does not move.",
  settings: {
    beliefSd: positive(0.5, [0.05, 2], "m", "SD of the belief about the edge"),
    motorSdFraction: linear(0.1, [0, 0.3], "", "Motor SD, as a share of the planned distance", { limits: [0, 10] }),
    fallGain: linear(-50, [-200, 0], "", "Gain of going over the edge"),
    beliefMean: positive(5, [2, 10], "m", "Likeliest distance to the edge"),
  },
  outputs: { plan: "Best planned distance (m)", expectedGain: "Its expected gain" },
  compute(s) {
    const walk = planWalk(s);
    return {
      values: { plan: walk.action, expectedGain: walk.expectedGain },
      warnings: walk.warnings,
      figures() {
        const actions = linspace(0, 1.2 * s.beliefMean + s.beliefSd, 97);
        const panels = [
          gainPanel("Walking", walk, s.beliefMean, actions, {
            label: "Expected gain",
            domain: [Math.min(walk.expectedGain, 0) - s.beliefMean, s.beliefMean],
          }),
          gainPanel("Throwing a ball", planThrow(s), s.beliefMean, actions, {
            label: "Expected gain (minus the squared miss)",
          }),
        ];
        const caption =
          "Expected gain against the planned distance, for two tasks with the same belief about the edge.";
        return [{ id: "drop-off", title: "Gain against action", caption, panels }];
      },
    };
  },
});
