import { matchLogLikelihoodRatio, matchPrior, matchProbability, responseVariance } from "./match.ts";
import type { CorrespondenceStages } from "./model.ts";
import { checkRange } from "./settings.ts";

/** Half-wave rectified firing rates at each site, row by row. */
export type SimpleCellRates = Record<"evenOn" | "evenOff" | "oddOn" | "oddOff", number[]>;

function channelResponses({ responses, channels }: CorrespondenceStages, channel: number): Float64Array[] {
  checkRange("channel", channel, [0, channels.length - 1]);
  const length = responses[0].length / channels.length;
  return responses.map((all) => all.subarray(channel * length, (channel + 1) * length));
}

/** The four simple cells at each site of one channel (an index into `stages.channels`), for each image. */
export function simpleCellRates(stages: CorrespondenceStages, channel: number): SimpleCellRates[] {
  return channelResponses(stages, channel).map((z) => {
    const rectified = (part: number, sign: number): number[] =>
      Array.from({ length: z.length / 2 }, (_, site) => Math.max(0, sign * z[2 * site + part]));
    return { evenOn: rectified(0, 1), evenOff: rectified(0, -1), oddOn: rectified(1, 1), oddOff: rectified(1, -1) };
  });
}

/** A pairing of a site in the first image with one in the second. Sites are numbered row by row. */
export interface ComplexCell {
  first: number;
  second: number;
  /** In pixels. */
  dx: number;
  dy: number;
  /** C = |z₁ + z₂|². */
  energy: number;
  /** What C would be for a true match without noise: 4 |z₁|². */
  predictedEnergy: number;
  logLikelihoodRatio: number;
  prior: number;
  probability: number;
}

/** The complex cells of one channel: 729 for stereo and 6,561 for motion on 9 x 9 sites; or only those within `row`. */
export function complexCells(stages: CorrespondenceStages, channel: number, row?: number): ComplexCell[] {
  const { sites, spacing, noise, system } = stages.settings;
  const [one, other] = channelResponses(stages, channel);
  const variance = responseVariance(one, other, 0, one.length);
  const rowOf = (site: number): number => Math.floor(site / sites);
  const used = [...Array(sites * sites).keys()].filter((site) => row === undefined || rowOf(site) === row);
  return used.flatMap((first) =>
    used
      .filter((second) => system === "motion" || rowOf(second) === rowOf(first))
      .map((second) => {
        const [re, im] = one.subarray(2 * first);
        const binocular = Math.hypot(re + other[2 * second], im + other[2 * second + 1]);
        const evidence = { monocular: Math.hypot(re, im), binocular, variance, noise };
        const dx = spacing * ((second % sites) - (first % sites));
        const dy = spacing * (rowOf(second) - rowOf(first));
        const prior = matchPrior(Math.hypot(dx, dy), stages.settings);
        return {
          first,
          second,
          dx,
          dy,
          energy: binocular ** 2,
          predictedEnergy: 4 * evidence.monocular ** 2,
          logLikelihoodRatio: matchLogLikelihoodRatio(evidence),
          prior,
          probability: matchProbability(evidence, prior),
        };
      }),
  );
}
