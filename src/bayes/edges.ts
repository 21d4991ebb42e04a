import { formatNumber } from "../support/format.ts";
import type { Warning } from "../support/result.ts";
import type { Marginal } from "./marginal.ts";

/** The density at an end times the SD. A normal density has this value 2.7 SDs out, where a cut moves the mean by 0.01 SD. */
const PILED_UP = 0.01;

/** Warns of each end of the range that cuts off enough of the posterior to move the answer. */
export function edgeWarnings(name: string, marginal: Marginal): Warning[] {
  return marginal.variable.range.flatMap((end, side) => {
    if (!(marginal.density(end) * marginal.sd > PILED_UP)) return [];
    const message = `Posterior mass piles up at the ${side ? "upper" : "lower"} end of the range of "${name}" (${formatNumber(end)}), so the answer depends on that limit. Widen the range, unless the limit is real.`;
    return [{ code: "mass-at-edge", message }];
  });
}
