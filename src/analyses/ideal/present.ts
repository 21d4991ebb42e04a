import type { Figure, Panel } from "../../figures/figure.ts";
import type { Presentation, ResultTable, Section } from "../../figures/presentation.ts";
import { idealDemo } from "./catalogue.ts";
import type { IdealDemo, Values } from "./demo.ts";
import type { IdealListing, IdealRun, Sweep } from "./result.ts";

export function presentListing({ observers }: IdealListing): Presentation {
  const table: ResultTable = {
    id: "observers",
    title: "Ideal observers",
    columns: [{ name: "observer" }, { name: "title", label: "what it shows" }],
    rows: observers.map(({ name, title }) => [name, title]),
    summary: true,
  };
  const text = "Run one with `cuekit ideal NAME`, which also lists its settings. Change them with --set or --sweep.";
  return { title: "Ideal observers", findings: [{ text }], sections: [{ title: "Observers", tables: [table] }] };
}

/** A list becomes one entry for each item, as `weights[1]`. */
function flatten(values: Values): { key: string; name: string; value: number | null }[] {
  return Object.entries(values).flatMap(([key, value]) =>
    Array.isArray(value)
      ? value.map((item, i) => ({ key, name: `${key}[${i + 1}]`, value: item as number | null }))
      : [{ key, name: key, value }],
  );
}

function settingsTable({ settings, extras }: IdealDemo, given: IdealRun["settings"]): ResultTable {
  const rows = Object.entries({ ...settings, ...extras }).map(([key, { description, unit }]) => {
    const value = given[key] ?? settings[key]?.typical;
    const source = given[key] === undefined || given[key] === null ? "" : "yes";
    return [
      key,
      value === undefined ? "" : JSON.stringify(value),
      source,
      unit ? `${description} (${unit})` : description,
    ];
  });
  const columns = [{ name: "setting" }, { name: "value" }, { name: "set" }, { name: "meaning" }];
  return { id: "settings", title: "Settings", columns, rows, summary: Object.keys(given).length === 0 };
}

function sweepSection(demo: IdealDemo, { setting, points }: Sweep): Section {
  const rows = points.map(({ values }) => flatten(values));
  const { unit } = demo.settings[setting] ?? demo.extras[setting];
  const label = unit ? `${setting} (${unit})` : setting;
  const panels = rows[0].flatMap(({ name }, column): Panel[] => {
    const known = points.flatMap(({ at }, i) =>
      rows[i][column].value === null ? [] : [{ x: at, y: rows[i][column].value as number }],
    );
    const [x, y] = [known.sort((a, b) => a.x - b.x).map((point) => point.x), known.map((point) => point.y)];
    if (name === setting || !(Math.max(...y) - Math.min(...y) > 1e-6 * Math.abs(y[0]))) return [];
    return [
      {
        x: { label },
        y: { label: name },
        marks: [
          { type: "line", x, y, colour: 0 },
          { type: "points", points: known, colour: 0 },
        ],
      },
    ];
  });
  const figure: Figure = {
    id: "sweep",
    title: `Sweep of ${setting}`,
    caption: "Each value that changes with the setting.",
    panels,
  };
  const kept = (entries: ReturnType<typeof flatten>) => entries.filter(({ name }) => name !== setting);
  const table: ResultTable = {
    id: "sweep",
    title: `Sweep of ${setting}`,
    columns: [{ name: setting }, ...kept(rows[0]).map(({ name }) => ({ name }))],
    rows: points.map(({ at }, i) => [at, ...kept(rows[i]).map(({ value }) => value)]),
    summary: true,
  };
  return { title: "Sweep", figures: panels.length > 0 ? [figure] : [], tables: [table] };
}

export function presentRun({ observer, settings, values, sweep }: IdealRun, seed: number): Presentation {
  const demo = idealDemo(observer);
  const table: ResultTable = {
    id: "values",
    title: "Values",
    columns: [{ name: "key" }, { name: "value" }, { name: "meaning" }],
    rows: flatten(values).map(({ key, name, value }) => [name, value, demo.outputs[key]]),
    summary: !sweep,
  };
  return {
    title: demo.title,
    findings: [{ text: demo.notice }],
    sections: [
      { title: "The observer", figures: demo.run(settings, seed).figures, tables: [table] },
      ...(sweep ? [sweepSection(demo, sweep)] : []),
      { title: "Settings", tables: [settingsTable(demo, settings)] },
    ],
    methods:
      "The ideal observer's posterior was computed with cuekit, by adaptive interpolation of the log density and nested quadrature over the scene variables.",
  };
}
