import { groups } from "d3-array";
import type { Figure, Mark, Panel } from "../../figures/figure.ts";
import type { StudyOutcome } from "../../inference/planning/power.ts";
import type { CueRule } from "../../observers/cue-rules.ts";
import { formatCount, formatNumber } from "../../support/format.ts";
import { distinctRising } from "../../support/lists.ts";
import { type DesignRates, FALSE_OUTCOME, type PlanResult, soughtOutcome } from "./result.ts";

type Dimension = "subjects" | "trials" | "ratio" | "conflict";

const DIMENSIONS: Record<Dimension, { axis: string; noun: string; name(value: number): string }> = {
  subjects: { axis: "Subjects", noun: "the number of subjects", name: (value) => formatCount(value, "subject") },
  trials: {
    axis: "Trials per psychometric function",
    noun: "the number of trials",
    name: (value) => `${formatCount(value, "trial")} per function`,
  },
  ratio: {
    axis: "Second sigma / first sigma",
    noun: "the ratio of the cues' noises",
    name: (value) => `a sigma ratio of ${formatNumber(value)}`,
  },
  conflict: {
    axis: "Conflict (mean sigmas)",
    noun: "the size of the conflict",
    name: (value) => `a conflict of ${formatNumber(value)}`,
  },
};

const OUTCOME_NAMES = { beatsBestCue: "beats best cue", optimalRejected: "optimality rejected" } as const;
const FALSE_POSITIVE_RATE = 0.05;
const FALSE_POSITIVE_TOPS = [0.1, 0.2, 0.4];
const MOST_LINES = 6;

function curveMarks(
  rows: DesignRates[],
  along: Dimension,
  outcome: StudyOutcome,
  colour: number,
  series: string,
): Mark[] {
  const done = rows.filter(({ runs }) => runs > 0).sort((a, b) => a[along] - b[along]);
  const x = done.map((row) => row[along]);
  const [y, lower, upper] = (["estimate", "lower", "upper"] as const).map((key) =>
    done.map(({ rates }) => rates[outcome][key] ?? 0),
  );
  const line: Mark = { type: "line", x, y, colour, series };
  if (along === "subjects" && x.length > 1) return [{ type: "band", x, lower, upper, colour }, line];
  const points = x.map((at, i) => ({ x: at, y: y[i], yInterval: [lower[i], upper[i]] as const }));
  return [line, { type: "points", points, colour }];
}

function panelsOf(rule: CueRule, rows: DesignRates[], along: Dimension, lines: Dimension, target: number): Panel[] {
  return (["beatsBestCue", "optimalRejected"] as const).map((outcome) => {
    const [sought, wrong] = [soughtOutcome(rule) === outcome, FALSE_OUTCOME[rule] === outcome];
    const marks = groups(rows, (row) => row[lines]).flatMap(([value, line], colour) =>
      curveMarks(line, along, outcome, colour, DIMENSIONS[lines].name(value)),
    );
    if (sought || wrong) {
      marks.unshift({ type: "rule", y: sought ? target : FALSE_POSITIVE_RATE, colour: "muted", dashed: true });
    }
    const highest = rows.reduce((most, { rates }) => Math.max(most, rates[outcome].upper ?? 0), 0);
    return {
      title: `Rule ${rule}: ${OUTCOME_NAMES[outcome]}`,
      x: { label: DIMENSIONS[along].axis },
      y: {
        label: sought ? "Power" : wrong ? "False-positive rate" : "Share of studies",
        domain: [0, wrong ? (FALSE_POSITIVE_TOPS.find((top) => highest <= top) ?? 1) : 1],
      },
      marks,
    };
  });
}

/** At most `MOST_LINES` of the values, evenly taken and with the last among them. */
function thinned(values: readonly number[]): number[] {
  const sorted = distinctRising(values).reverse();
  return sorted.filter((_, i) => i % Math.ceil(sorted.length / MOST_LINES) === 0);
}

function sweepFigure({ designs, design, options }: PlanResult, along: Dimension): Figure {
  const lines = along === "subjects" ? "trials" : "subjects";
  const shown = thinned(options[lines]);
  const held = (Object.keys(DIMENSIONS) as Dimension[]).filter((each) => each !== along && each !== lines);
  const rows = designs.filter((row) => shown.includes(row[lines]) && held.every((each) => row[each] === design[each]));
  return {
    id: `power-by-${along}`,
    title: `Findings against ${DIMENSIONS[along].noun}`,
    caption: `The share of simulated studies with each finding, and its 95% interval, at ${held.map((each) => DIMENSIONS[each].name(design[each])).join(" and ")}. Dashed lines mark the target power and a false-positive rate of 5%.`,
    columns: 2,
    panels: groups(rows, ({ rule }) => rule).flatMap(([rule, own]) => panelsOf(rule, own, along, lines, options.power)),
  };
}

/** The curves over subjects, and over every other dimension that was swept. */
export function planFigures(result: PlanResult): Figure[] {
  return (Object.keys(DIMENSIONS) as Dimension[])
    .filter((along) => along === "subjects" || result.designs.some((row) => row[along] !== result.design[along]))
    .map((along) => sweepFigure(result, along));
}
