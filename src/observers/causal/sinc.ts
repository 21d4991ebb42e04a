import { gaussLegendre } from "../../numeric/gauss.ts";

const REACH = 32;
const STEPS_PER_UNIT = 64;

function sinc(x: number): number {
  return x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
}

/** Cubic Hermite coefficients of the integral from 0, for each step of 0..REACH. */
function tabulate(): Float64Array {
  const { nodes, weights } = gaussLegendre(3);
  const table = new Float64Array(4 * REACH * STEPS_PER_UNIT);
  let area = 0;
  for (let step = 0; step < REACH * STEPS_PER_UNIT; step++) {
    const slopeAt = (share: number): number => sinc((step + share) / STEPS_PER_UNIT) / STEPS_PER_UNIT;
    const rise = nodes.reduce((sum, node, i) => sum + (weights[i] / 2) * slopeAt((node + 1) / 2), 0);
    const [left, right] = [slopeAt(0), slopeAt(1)];
    table.set([area, left, 3 * rise - 2 * left - right, left + right - 2 * rise], 4 * step);
    area += rise;
  }
  return table;
}

let table: Float64Array | undefined;

/** The integral of sin(πt) / (πt) from minus infinity to `x`, to 1e-9. */
export function sincMass(x: number): number {
  const size = Math.abs(x);
  let area: number;
  if (size < REACH) {
    table ??= tabulate();
    const position = size * STEPS_PER_UNIT;
    const step = position | 0;
    const t = position - step;
    const at = step << 2;
    area = table[at] + t * (table[at + 1] + t * (table[at + 2] + t * table[at + 3]));
  } else {
    const angle = Math.PI * size;
    const inverse = 1 / (angle * angle);
    area =
      0.5 - ((Math.cos(angle) * (1 - 2 * inverse)) / angle + Math.sin(angle) * inverse * (1 - 6 * inverse)) / Math.PI;
  }
  return x < 0 ? 0.5 - area : 0.5 + area;
}
