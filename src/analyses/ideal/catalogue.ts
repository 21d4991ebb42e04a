import { unknownName } from "../../support/errors.ts";
import type { IdealDemo } from "./demo.ts";
import { causalDemo } from "./demos/causal.ts";
import { compressionDemo } from "./demos/compression.ts";
import { correlatedDemo } from "./demos/correlated.ts";
import { disambiguationDemo } from "./demos/disambiguation.ts";
import { dropOffDemo } from "./demos/drop-off.ts";
import { flatnessDemo } from "./demos/flatness.ts";
import { intrinsicConstraintDemo } from "./demos/intrinsic-constraint.ts";
import { linearDemo } from "./demos/linear.ts";
import { populationDemo } from "./demos/population.ts";
import { promotionDistanceDemo } from "./demos/promotion-distance.ts";
import { promotionGazeDemo } from "./demos/promotion-gaze.ts";
import { robustDemo } from "./demos/robust.ts";
import { skewDemo } from "./demos/skew.ts";
import { viewingDistanceDemo } from "./demos/viewing-distance.ts";

/** The worked ideal observers, in teaching order. */
export const IDEAL_DEMOS: readonly IdealDemo[] = [
  linearDemo,
  correlatedDemo,
  viewingDistanceDemo,
  populationDemo,
  dropOffDemo,
  skewDemo,
  promotionGazeDemo,
  promotionDistanceDemo,
  disambiguationDemo,
  compressionDemo,
  causalDemo,
  flatnessDemo,
  robustDemo,
  intrinsicConstraintDemo,
];

/** The worked observer of that name. */
export function idealDemo(name: string): IdealDemo {
  const demo = IDEAL_DEMOS.find((candidate) => candidate.name === name.toLowerCase());
  if (demo) return demo;
  const names = IDEAL_DEMOS.map((candidate) => candidate.name);
  throw unknownName("ideal observer", name, names);
}
