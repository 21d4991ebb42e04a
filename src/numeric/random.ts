import { randomBinomial, randomNormal } from "d3-random";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

export interface Random {
  /** On [0, 1). Also serves as the source of any d3-random distribution. */
  uniform(): number;
  /** Mean 0, SD 1. */
  normal(): number;
  binomial(trials: number, probability: number): number;
}

/** One 32-bit word of generator state from a stream's name, by multiply-and-shift mixing. */
function stateWord(name: string, lane: number): number {
  let word = Math.imul(lane + 1, 0x9e3779b9);
  for (let i = 0; i < name.length; i++) {
    word = Math.imul(word ^ name.charCodeAt(i), 0x85ebca6b);
    word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
    word ^= word >>> 16;
  }
  return word;
}

/** An independent stream for each seed and name, so results cannot depend on the order in which work is done. */
export function createRandom(seed: number, ...stream: (string | number)[]): Random {
  const name = JSON.stringify([seed, ...stream]);
  const generator = xoroshiro128plusFromState([0, 1, 2, 3].map((lane) => stateWord(name, lane)));
  const uniform = (): number => uniformFloat64(generator);
  const binomial = randomBinomial.source(uniform);
  return {
    uniform,
    normal: randomNormal.source(uniform)(),
    binomial: (trials, probability) => binomial(trials, probability)(),
  };
}

/** An index drawn with the given probabilities, which sum to 1. */
export function drawIndex(probabilities: ArrayLike<number>, random: Random): number {
  let remaining = random.uniform();
  for (let index = 0; index < probabilities.length - 1; index++) {
    remaining -= probabilities[index];
    if (remaining < 0) return index;
  }
  return probabilities.length - 1;
}
