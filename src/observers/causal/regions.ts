/** The edges of the regions in which an observer that does not guess says "common", or has an estimate below a level. */
import type { Belief } from "./belief.ts";
import type { Arc, Curve } from "./boundary.ts";
import { Hyperbola, LevelCurve, Line } from "./curves.ts";

const FAR = Number.POSITIVE_INFINITY;

interface Edge extends Arc {
  curve: Line | Hyperbola;
}

function whole<Shape extends Curve>(curve: Shape, sign = 1): Arc & { curve: Shape } {
  return { curve, from: -FAR, to: FAR, sign };
}

/** `c` replaces the belief's own log odds. */
export function commonRegion(belief: Belief, c = belief.c): Edge[] {
  const { strategy, shrink, kappa } = belief;
  return [1, -1].map((side) =>
    strategy === "fixed"
      ? whole(new Line(belief, side * shrink * kappa, shrink), side)
      : whole(new Hyperbola(belief, side, c)),
  );
}

/** Cuts an arc at the given parameters, and signs each piece by a point inside it; a sign of 0 drops the piece. */
function pieces(belief: Belief, { curve, sign }: Arc, cuts: number[], signAt: (g: number, y: number) => number): Arc[] {
  const ends = [-FAR, ...cuts.filter(Number.isFinite).sort((a, b) => a - b), FAR];
  const arcs: Arc[] = [];
  for (let i = 1; i < ends.length; i++) {
    const [from, to] = [ends[i - 1], ends[i]];
    curve.move(from > -FAR ? (to < FAR ? (from + to) / 2 : from + 1) : to < FAR ? to - 1 : 0, Number.NaN);
    const own = signAt(curve.x * belief.sdG, curve.y * belief.sdY);
    if (own !== 0 && from < to) arcs.push({ curve, from, to, sign: sign * own });
  }
  return arcs;
}

/** The edge follows f = level where the source seems common, g = level elsewhere, and the criterion between the two. */
function switchingRegion(belief: Belief, level: number, c: number): Arc[] {
  const lines = [new Line(belief, level, 0), new Line(belief, level / belief.rest, -belief.k / belief.rest)];
  const cutsOnLines: number[][] = [[], []];
  const arcs = commonRegion(belief, c).flatMap((edge) => {
    const cuts = lines.flatMap((line, i) => {
      const crossings = edge.curve.crossings(line).filter(Number.isFinite);
      for (const parameter of crossings) {
        edge.curve.move(parameter);
        cutsOnLines[i].push(line.parameterAt(edge.curve.y * belief.sdY));
      }
      return crossings;
    });
    return pieces(belief, edge, cuts, (g, y) => Number(belief.fused(g, y) < level) - Number(g < level));
  });
  const common = (g: number, y: number): number =>
    belief.strategy === "fixed" ? belief.common(g, y) : Number(belief.logOdds(g, y) - belief.c + c > 0);
  return arcs.concat(
    pieces(belief, whole(lines[0]), cutsOnLines[0], (g, y) => 1 - common(g, y)),
    pieces(belief, whole(lines[1]), cutsOnLines[1], common),
  );
}

export function belowRegion(belief: Belief, level: number, c = belief.c): Arc[] {
  return belief.blends ? [whole(new LevelCurve(belief, level))] : switchingRegion(belief, level, c);
}
