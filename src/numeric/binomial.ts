/** The log-likelihood of `yes` out of `total` at one probability, with no binomial coefficient. */
export function scoreCount(yes: number, total: number, probability: number): number {
  const no = total - yes;
  const said = yes > 1e-9 ? yes * Math.log(Math.max(probability, 1e-300)) : 0;
  return no > 1e-9 ? said + no * Math.log(Math.max(1 - probability, 1e-300)) : said;
}
