import { mean, median, variance } from "d3-array";
import type { ObserverResult } from "../../inference/combination/describe.ts";
import type { GroupResult } from "../../inference/combination/group-summary.ts";
import { isCase } from "../../model/design.ts";
import { Z_95 } from "../../numeric/normal.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount, formatGroup, formatNumber } from "../../support/format.ts";
import type { Estimate, Warning } from "../../support/result.ts";
import type { Host } from "../analysis.ts";
import { presentAnalysis } from "../analyze/present.ts";
import type { AnalyzeResult } from "../analyze/result.ts";
import { readEarlierResult } from "../earlier-result.ts";
import { splitAssignment } from "../options.ts";
import type { Population } from "./result.ts";

/** With fewer subjects, an estimate of their spread is worse than the usual value. */
const LEAST_FOR_SPREAD = 6;

function pickGroup({ groups }: AnalyzeResult, wanted: string[], file: string): GroupResult {
  const has = ({ group }: GroupResult, [column, value]: [string, string]): boolean =>
    Object.entries(group).some(([name, level]) => isCase(column, name) && isCase(value, level));
  const matching = groups.filter((each) => wanted.map(splitAssignment).every((pair) => has(each, pair)));
  if (matching.length === 1) return matching[0];
  if (groups.length === 1)
    throw new InputError(`${file} has one condition, which --pilot-group does not name. Drop it.`);
  const choices = groups.map(({ group }) => formatGroup(group)).join("; ");
  throw new InputError(
    `${file} has ${groups.length} conditions. Pick one with --pilot-group COLUMN=VALUE: ${choices}.`,
  );
}

/** Ln sigma, with the variance of its measurement. */
function logOf({ estimate, lower, upper }: Estimate): { value: number; error: number } | undefined {
  if (!estimate || !lower || !upper) return undefined;
  return { value: Math.log(estimate), error: (Math.log(upper / lower) / (2 * Z_95)) ** 2 };
}

/** Splits the scatter of ln sigma into measurement error, each cue's own spread, and what the cues share. */
function spreadsOf(sigmas: Estimate[][]): Partial<Population> {
  const logs = sigmas.map((own) => own.map(logOf)).filter((own) => own.every((log) => log !== undefined));
  if (logs.length < LEAST_FOR_SPREAD) return {};
  const cues = logs[0].length;
  const error = mean(logs.flat(), (log) => log.error) as number;
  const ofEach = mean(logs[0], (_, cue) => variance(logs, (own) => own[cue].value)) as number;
  const ofMean = variance(logs, (own) => mean(own, ({ value }) => value)) as number;
  const shared = Math.max(0, (cues * ofMean - ofEach) / (cues - 1));
  return { spread: Math.sqrt(Math.max(0, ofEach - shared - error)), sharedSpread: Math.sqrt(shared) };
}

function uncertaintyWarning(sigmas: Estimate[][], spreadKnown: boolean): Warning {
  const ratios = sigmas.flatMap(([a, b]) => (a.estimate && b.estimate ? b.estimate / a.estimate : []));
  const range = [Math.min(...ratios), Math.max(...ratios)].map((ratio) => formatNumber(ratio, 2));
  const seen = ratios.length > 1 ? `, which runs from ${range[0]} to ${range[1]} among them` : "";
  const spread = spreadKnown ? "" : " They are too few to give the spread between subjects, so --spread applies.";
  return {
    code: "pilot-uncertain",
    message: `The sigmas from the pilot's ${formatCount(sigmas.length, "subject")} are taken as exact.${spread} Power depends most on the ratio of the sigmas${seen}; try others with --ratio.`,
  };
}

/** What a result of `cuekit analyze` says about the population. */
export async function readPilot(
  file: string,
  wanted: string[],
  host: Host,
): Promise<{ population: Partial<Population>; warnings: Warning[] }> {
  const result = await readEarlierResult<AnalyzeResult>(file, { name: "analyze", present: presentAnalysis }, host);
  const { cues, group, sigma: groupSigma } = pickGroup(result, wanted, file);
  const members = result.observers.filter((each) => JSON.stringify(each.group) === JSON.stringify(group));
  const { response } = result.design;
  // An estimate's scatter holds motor noise and compression, which the simulated subjects add for themselves.
  const sigmasOf = (each: ObserverResult): Estimate[] =>
    cues.map((cue) => (response === "choice" ? each.sigma : each.noise)[cue]);
  const own = members.map(sigmasOf);
  const sigmas = cues.map((cue, i) => {
    const logs = own.flatMap((each) => (each[i].estimate ? Math.log(each[i].estimate) : []));
    const sigma = (response === "choice" && groupSigma[cue].estimate) || Math.exp(mean(logs) ?? Number.NaN);
    if (sigma > 0) return sigma;
    throw new InputError(`${file} has no sigma for ${cue}. Drop --pilot and give --sigmas.`);
  });
  const gain = median(members, ({ weightSum }) => weightSum?.estimate) ?? 1;
  const { motorSd } = result.options;
  const spreads = spreadsOf(own);
  return {
    population: {
      ...{ sigmas, response, ...spreads },
      lapse: mean(members, ({ lapse }) => lapse?.estimate),
      motorSd: motorSd === undefined ? undefined : motorSd / Math.abs(gain),
      pilot: { cues, subjects: members.length },
    },
    warnings: [uncertaintyWarning(own, "spread" in spreads)],
  };
}
