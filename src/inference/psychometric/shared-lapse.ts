import { max, sum } from "d3-array";
import { clamp } from "../../numeric/elementary.ts";
import { adapt, type ImportanceSample, nextProposal, sampleTarget } from "./importance.ts";
import type { Problem } from "./maximum.ts";
import { blankDraws, DRAW_COLUMNS, type Draws, type Model } from "./model.ts";
import { Climber, gapEquation } from "./newton.ts";
import { Posterior, SINGLE_POINT } from "./posterior.ts";
import { HIGHEST_PRIOR_RATE, type Prior, rateDensity } from "./prior.ts";
import type { Proposal } from "./proposal.ts";

/*
 * Given their shared gap, the functions are independent. So the posterior is a sum over evenly spaced values of the
 * gap's square root, each weighted by the product of the functions' evidence there.
 */

/** One value of the gap, with each function's sample given that value. */
interface Node {
  root: number;
  /** The log posterior density of the gap. */
  logDensity: number;
  samples: ImportanceSample[];
}

const POINTS_PER_NODE = 384;
/** The sum stops where the log density has fallen this far. */
const NEGLIGIBLE = 8;
const [FEWEST_NODES, MOST_NODES] = [7, 40];
const FINE_STEPS = 32;

function nodeAt(root: number, posteriors: readonly Posterior[], proposals: readonly (Proposal | undefined)[]): Node {
  const samples = posteriors.map((posterior, c): ImportanceSample => {
    posterior.curve.gap = root * root;
    if (posterior.coordinates.length === 0) {
      return { ...SINGLE_POINT, logEvidence: posterior.logDensity(SINGLE_POINT.points, 0), effectiveSize: 1 };
    }
    return sampleTarget(posterior, proposals[c] ?? adapt(posterior, posterior.start), POINTS_PER_NODE);
  });
  return { root, samples, logDensity: Math.log(rateDensity(root * root)) + sum(samples, (s) => s.logEvidence) };
}

/** Nodes outwards from near `centre` until the density is negligible; each starts from its neighbour's samples. */
function march(posteriors: readonly Posterior[], centre: number, spacing: number, highest: number): Node[] {
  const first = nodeAt((Math.floor(Math.min(centre, highest - spacing) / spacing) + 0.5) * spacing, posteriors, []);
  const nodes = [first];
  let peak = first.logDensity;
  for (const step of [spacing, -spacing]) {
    for (let last = first, taken = 0; taken < MOST_NODES && last.logDensity > peak - NEGLIGIBLE; taken++) {
      const root = last.root + step;
      if (!(root > 0 && root < highest)) break;
      const proposals = last.samples.map((sample, c) =>
        sample.points.length > 0 ? nextProposal(posteriors[c], sample) : undefined,
      );
      last = nodeAt(root, posteriors, proposals);
      nodes.push(last);
      peak = Math.max(peak, last.logDensity);
    }
  }
  return nodes.sort((a, b) => a.root - b.root);
}

/** Starts from the spacing that the binomial likelihood suggests, and changes it until the nodes suit the posterior. */
function placeNodes(posteriors: readonly Posterior[], model: Model): { nodes: Node[]; spacing: number } {
  const climbers = posteriors.map(({ peak }) => new Climber(peak.counts, model, peak.curve));
  const { gap } = posteriors[0].peak.curve;
  const error = 1 / Math.sqrt(Math.max(gapEquation(climbers, true).information, 0) + 100);
  const highest = Math.sqrt(Math.min(HIGHEST_PRIOR_RATE, 1 - (model.floor ?? 0)));
  let centre = Math.sqrt(gap);
  let spacing = Math.min(0.9 * (Math.sqrt(gap + error) - centre), 0.04);
  for (let round = 0; ; round++) {
    const nodes = march(posteriors, centre, spacing, highest);
    if ((nodes.length >= FEWEST_NODES && nodes.length <= MOST_NODES) || round === 8) return { nodes, spacing };
    centre = nodes.reduce((a, b) => (b.logDensity > a.logDensity ? b : a)).root;
    spacing = nodes.length < FEWEST_NODES ? spacing / 2 : Math.min(spacing * 4, 0.04);
  }
}

/** The gap's posterior on a fine grid, by a parabola through the log density at each node and its neighbours. */
function refine(nodes: readonly Node[], spacing: number): { values: Float64Array; weights: Float64Array } {
  const peak = max(nodes, ({ logDensity }) => logDensity) as number;
  const values = new Float64Array(nodes.length * FINE_STEPS);
  const weights = values.map((_, at) => {
    const index = Math.floor(at / FINE_STEPS);
    const middle = clamp(index, 1, nodes.length - 2);
    const [before, here, after] = [-1, 0, 1].map((side) => nodes[middle + side].logDensity - peak);
    const t = index - middle + ((at % FINE_STEPS) + 0.5) / FINE_STEPS - 0.5;
    const root = nodes[middle].root + t * spacing;
    values[at] = root * root;
    const parabola = here + (t * (after - before) + t * t * (after + before - 2 * here)) / 2;
    return root * Math.exp(Math.min(parabola, nodes[index].logDensity - peak + 3));
  });
  const total = sum(weights);
  return { values, weights: weights.map((weight) => weight / total) };
}

function joinDraws(parts: readonly Draws[]): Draws {
  const joined = blankDraws(sum(parts, ({ weights }) => weights.length));
  let at = 0;
  for (const part of parts) {
    for (const name of DRAW_COLUMNS) joined[name].set(part[name], at);
    at += part.weights.length;
  }
  return joined;
}

/** The joint posterior of functions that share a lapse rate. Each one's draws come in order of that rate. */
export function sampleSharedPosterior(
  problems: readonly Problem[],
  priors: readonly Prior[],
  model: Model,
): { draws: Draws[]; gap: { values: Float64Array; weights: Float64Array } } {
  const targets = problems.map((problem, c) => new Posterior(problem, priors[c]));
  const { nodes, spacing } = placeNodes(targets, model);
  const peak = max(nodes, ({ logDensity }) => logDensity) as number;
  const masses = nodes.map(({ root, logDensity }) => root * Math.exp(logDensity - peak));
  const shares = masses.map((mass) => mass / sum(masses));
  const draws = targets.map((target, c) => {
    const parts = nodes.map(({ root, samples }, k) => {
      target.curve.gap = root * root;
      return target.drawsOf({ ...samples[c], weights: samples[c].weights.map((weight) => weight * shares[k]) });
    });
    return joinDraws(parts);
  });
  return { draws, gap: refine(nodes, spacing) };
}
