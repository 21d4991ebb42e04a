import type { Finding, Presentation, ResultTable } from "../../figures/presentation.ts";
import type { CueRule } from "../../observers/cue-rules.ts";
import { formatCount, formatNumber } from "../../support/format.ts";
import { formatRate, formatShare } from "../../support/percent.ts";
import { planFigures } from "./figures.ts";
import type { DesignRates, PlanResult, Recommendation } from "./result.ts";
import { FALSE_OUTCOME, soughtOutcome } from "./result.ts";

/** More recommendations than this are left to their table. */
const MOST_FINDINGS = 4;

function ruleFinding({ rule, subjects, trials, rates }: DesignRates): Finding {
  const role = (outcome: keyof typeof rates): string =>
    outcome === soughtOutcome(rule) ? " (power)" : outcome === FALSE_OUTCOME[rule] ? " (false positives)" : "";
  return {
    heading: `Rule ${rule}; ${formatCount(subjects, "subject")}, ${trials} trials per function`,
    text: `The cues together beat the best cue in ${formatRate(rates.beatsBestCue)} of studies${role("beatsBestCue")}. Optimality is rejected in ${formatRate(rates.optimalRejected)}${role("optimalRejected")}.`,
  };
}

function recommendationFinding(chosen: Recommendation, { options, recommendations }: PlanResult): Finding {
  const { subjects, trials, trialsPerSubject, totalTrials, ratio, conflict } = chosen;
  const size = `${formatCount(subjects, "subject")} with ${trials} trials per function (${formatCount(trialsPerSubject, "trial")} each, ${formatCount(totalTrials, "trial")} in all)`;
  const powers = Object.entries(chosen.power)
    .map(([rule, power]) =>
      rule === "optimal"
        ? `${formatRate(power)} to show that optimal observers beat their best cue`
        : `${formatRate(power)} to reject optimality under the rule ${rule}`,
    )
    .join(", and ");
  const likely = Object.values(chosen.power).every(({ estimate }) => (estimate ?? 0) >= options.power);
  const remedy = likely
    ? "It may well be enough; more --runs would tell."
    : `Try more --subjects or --trials${Math.abs(Math.log(ratio)) > 0.2 && "optimal" in chosen.power ? ", or cues of more equal reliability" : ""}.`;
  const place =
    recommendations.length > 1 ? `, at ratio ${formatNumber(ratio)} and conflict ${formatNumber(conflict)}` : "";
  return {
    heading: `Smallest design for ${formatShare(options.power)} power${place}`,
    text: chosen.reached
      ? `${size}. Its power is ${powers}.`
      : `None of those tried is sure to reach it. The best is ${size}, whose power is ${powers}. ${remedy}`,
  };
}

const DESIGN_COLUMNS = [
  { name: "subjects" },
  { name: "trials", label: "trials per function" },
  { name: "ratio", label: "sigma ratio" },
  { name: "conflict" },
] as const;

function ratesTable(
  id: string,
  title: string,
  designs: DesignRates[],
  outcomes: [keyof DesignRates["rates"], string][],
): ResultTable {
  return {
    id,
    title,
    columns: [
      { name: "rule" },
      ...DESIGN_COLUMNS,
      { name: "runs" },
      ...outcomes.map(([name, label]) => ({ name, label })),
    ],
    rows: designs.map((row) => [
      row.rule,
      ...DESIGN_COLUMNS.map(({ name }) => row[name]),
      row.runs,
      ...outcomes.map(([name]) => row.rates[name]),
    ]),
  };
}

function recommendationTable({ recommendations }: PlanResult): ResultTable {
  const rules = Object.keys(recommendations[0].power) as CueRule[];
  return {
    id: "recommendations",
    title: "The smallest design that reaches the target, or else the best tried",
    summary: recommendations.length > MOST_FINDINGS,
    columns: [
      ...DESIGN_COLUMNS,
      { name: "totalTrials", label: "trials in all" },
      { name: "reached" },
      ...rules.map((rule) => ({ name: `power-${rule}`, label: `power, ${rule}` })),
    ],
    rows: recommendations.map((row) => [
      ...DESIGN_COLUMNS.map(({ name }) => row[name]),
      row.totalTrials,
      row.reached ? "yes" : "no",
      ...rules.map((rule) => row.power[rule] ?? null),
    ]),
  };
}

function methodsOf({ options, population, cuekit, seed }: PlanResult): string {
  const { sigmas, spread, sharedSpread, lapse, response, motorSd, pilot } = population;
  const list = (values: readonly number[]): string => values.map((value) => formatNumber(value)).join(", ");
  return [
    `Power was estimated with cuekit ${cuekit} (seed ${seed}) from ${formatCount(options.runs, "simulated study", "simulated studies")} of each design.`,
    `The median single-cue sigmas were ${list(sigmas)}${pilot && !options.sigmas ? `, from a pilot with ${formatCount(pilot.subjects, "subject")}` : ""}${options.ratio ? `; the second was then set to ${list(options.ratio)} times the first` : ""}.`,
    `Between subjects, ln sigma had an SD of ${formatNumber(spread)} for each cue${sharedSpread ? ` and a further ${formatNumber(sharedSpread)} common to all cues` : ""}.`,
    response === "choice"
      ? `Subjects made binary choices with a lapse rate of ${formatNumber(lapse)}.`
      : `Subjects gave continuous estimates with motor noise of SD ${formatNumber(motorSd)}.`,
    `Each psychometric function had ${options.levels} levels over ±${options.reach} mean sigmas, for each cue alone and for the cues together at conflicts of 0 and ±${list(options.conflict)} mean sigmas.`,
    `Each study was analysed as by cuekit analyze (${options.method === "bayes" ? "Bayesian" : "maximum-likelihood"} fits, ${options.draws} draws per subject).`,
    "Rates carry 95% Wilson intervals, and a design counts as reaching the target when the lower end of its interval does.",
  ].join(" ");
}

export function presentPlan(result: PlanResult): Presentation {
  const { designs, design, options, recommendations } = result;
  const listed = designs.filter(({ subjects }) => options.subjects.includes(subjects));
  const largest = listed.filter((row) => DESIGN_COLUMNS.every(({ name }) => row[name] === design[name]));
  const main: Parameters<typeof ratesTable>[3] = [
    ["beatsBestCue", "beats best cue"],
    ["optimalRejected", "optimality rejected"],
  ];
  const all: typeof main = [
    ...main,
    ["optimalConsistent", "consistent with optimal"],
    ["inconclusive", "optimality inconclusive"],
    ["noBenefit", "benefit ruled out"],
  ];
  const place =
    recommendations.length > 1
      ? `, ratio ${formatNumber(design.ratio)}, conflict ${formatNumber(design.conflict)}`
      : "";
  return {
    title: "Power of a simulated cue-combination study",
    findings: [
      ...largest.map(ruleFinding).map((finding) => ({ ...finding, heading: finding.heading + place })),
      ...(recommendations.length > MOST_FINDINGS ? [] : recommendations).map((each) =>
        recommendationFinding(each, result),
      ),
    ],
    sections: [
      {
        title: "Power and false positives",
        figures: planFigures(result),
        tables: [
          recommendationTable(result),
          {
            ...ratesTable("rates", "Share of studies with each finding", listed, main),
            summary: listed.length > largest.length,
          },
        ],
      },
      { title: "Every design", detail: true, tables: [ratesTable("designs", "All sizes and findings", designs, all)] },
    ],
    methods: methodsOf(result),
  };
}
