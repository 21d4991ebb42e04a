import { sum } from "d3-array";
import type { Figure, Mark, Panel } from "../../figures/figure.ts";
import type { Presentation, ResultTable } from "../../figures/presentation.ts";
import { formatCount, formatNumber } from "../../support/format.ts";
import type { SimulateResult } from "./result.ts";

function overviewFigure({ overview: { views, curves } }: SimulateResult): Figure[] {
  const several = new Set(views.map(({ task }) => task)).size > 1;
  const names = [...new Set(views.flatMap(({ series }) => series))].filter(Boolean);
  const panels = views.map((view, index): Panel => {
    const marks = view.series.flatMap((name, series): Mark[] => {
      const colour = name ? names.indexOf(name) : "combined";
      const points = view.x.flatMap((x, bin) => {
        const y = curves[index][series][bin];
        return y === null ? [] : { x, y };
      });
      return [
        { type: "line", x: points.map(({ x }) => x), y: points.map(({ y }) => y), colour, series: name || undefined },
        { type: "points", points, colour },
      ];
    });
    const domain = view.yLabel.startsWith("P(") ? ([0, 1] as const) : undefined;
    return {
      title: several ? `${view.task}: ${view.title}` : undefined,
      x: { label: view.xLabel },
      y: { label: view.yLabel, domain },
      marks,
    };
  });
  const caption = "The simulated responses, pooled over subjects. In a large table, only the first subjects are drawn.";
  return panels.length > 0 ? [{ id: "simulated-responses", title: "Simulated responses", caption, panels }] : [];
}

function populationTable({ population, fixed, cues = [] }: SimulateResult): ResultTable {
  const named = cues.flatMap((cue, i) => (cue === `cue${i + 1}` ? [] : `cue ${i + 1} is ${cue}`));
  return {
    id: "population",
    title: ["How the subjects' parameters were drawn", ...named].join("; "),
    summary: true,
    columns: [
      { name: "parameter" },
      { name: "median" },
      { name: "sd", label: "SD between subjects" },
      { name: "scale", label: "on the scale" },
    ],
    rows: [
      ...Object.entries(population).map(([name, { median, sd, scale }]) => [name, median ?? "as fitted", sd, scale]),
      ...Object.entries(fixed).map(([name, value]) => [name, value, 0, "fixed"]),
    ],
  };
}

function truthTable({ subjects }: SimulateResult): ResultTable {
  return {
    id: "true-parameters",
    title: "Each simulated subject's true parameters",
    columns: [{ name: "subject" }, { name: "parameter" }, { name: "value" }],
    rows: subjects.flatMap(({ subject, parameters }) => Object.entries(parameters).map((entry) => [subject, ...entry])),
  };
}

function methodsOf({ cuekit, seed, model, subjects, population, options }: SimulateResult): string {
  const drawn = Object.entries(population).map(([name, { median, sd, scale }]) => {
    const spread = sd > 0 ? ` (SD ${formatNumber(sd)}${scale === "linear" ? "" : ` on the ${scale} scale`})` : "";
    return `${name} ${median === undefined ? "as fitted" : formatNumber(median)}${spread}`;
  });
  const design = options.files.length > 0 ? ` on the stimuli of ${options.files.join(", ")}` : "";
  return `Data from ${formatCount(subjects.length, "subject")} were simulated with cuekit ${cuekit} (seed ${seed}) from the model "${model}"${design}. The median parameters were ${drawn.join(", ") || "all fixed"}. Trials were independent.`;
}

export function presentSimulation(result: SimulateResult): Presentation {
  const { model, subjects, table, next, options } = result;
  const size = `${formatCount(
    sum(subjects, ({ trials }) => trials),
    "simulated response",
  )} from ${formatCount(subjects.length, "subject")} of the model "${model}"`;
  const place = options.table
    ? `are in ${table.name}`
    : `go to ${table.name} in the --out folder, or to the file that --table names`;
  return {
    title: "Simulated data",
    findings: [{ text: `${size} ${place}.` }, { heading: "To analyse them", text: next }],
    sections: [
      { title: "The simulated subjects", figures: overviewFigure(result), tables: [populationTable(result)] },
      { title: "True parameters", detail: true, tables: [truthTable(result)] },
    ],
    methods: methodsOf(result),
  };
}
