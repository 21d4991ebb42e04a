import { group } from "d3-array";
import type { Presentation, Section } from "../../figures/presentation.ts";
import { formatGroup } from "../../support/format.ts";
import { groupFigures, ruleFigure } from "./figures.ts";
import { findingsOf } from "./findings.ts";
import { methodsOf } from "./methods.ts";
import type { AnalyzeResult } from "./result.ts";
import { subjectFigure } from "./subject-figure.ts";
import { groupTables, ruleTable, subjectTables } from "./tables.ts";

const RULES_EXPLAINED =
  "Optimal weights each cue by its reliability. Best-cue uses the more precise cue alone, and “only” a named one. Switching picks one cue on each trial, as often as its optimal weight. Equal and free are averages with equal or fitted weights. Correlated is optimal for noises with a fitted correlation.";

export function presentAnalysis(result: AnalyzeResult): Presentation {
  const { cues } = result.design;
  const members = group(result.observers, (observer) => JSON.stringify(observer.group));
  const views = result.groups.map((summary) => ({
    summary,
    members: members.get(JSON.stringify(summary.group)) ?? [],
    title: formatGroup(summary.group),
    unit: result.options.unit,
  }));
  const rules: Section = {
    title: "Which rule explains the data",
    text: [RULES_EXPLAINED],
    figures: [ruleFigure(result)],
    tables: [ruleTable(result)],
  };
  const subjects = Array.from(
    group(result.observers, ({ subject }) => subject),
    ([subject, conditions]): Section => ({
      title: `Subject ${subject}`,
      text: conditions.flatMap((condition) =>
        condition.warnings.map(({ message }) => [formatGroup(condition.group), message].filter(Boolean).join(": ")),
      ),
      figures: [subjectFigure(conditions, result)],
    }),
  );
  return {
    title: `Cue combination: ${cues.slice(0, -1).join(", ")} and ${cues.at(-1)}`,
    findings: findingsOf(result),
    sections: [
      { title: "Against the ideal observer", figures: groupFigures(views, result), tables: groupTables(result) },
      ...(result.rules.ranking.length > 0 ? [rules] : []),
      // The first subject's curves are open, so that a reader sees what the numbers rest on.
      ...subjects.map((section, i) => ({ ...section, detail: i > 0 })),
      { title: "Tables for each subject", detail: true, tables: subjectTables(result) },
    ],
    methods: methodsOf(result),
  };
}
