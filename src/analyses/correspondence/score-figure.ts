import { groups } from "d3-array";
import type { Figure, Mark, Panel } from "../../figures/figure.ts";
import { SYSTEMS } from "../../vision/settings.ts";
import type { ScoredCondition } from "./experiment.ts";

type Plotted = ScoredCondition & { predicted?: number };

export const polarityName = (correlation: number): string => (correlation > 0 ? "correlated" : "anti-correlated");

function scorePanel(title: string, conditions: readonly Plotted[]): Panel {
  const sorted = conditions.toSorted((a, b) => a.displacement - b.displacement);
  const x = [...new Set(sorted.map(({ displacement }) => displacement))];
  const marks = groups(sorted, ({ system }) => system).flatMap(([system, own]): Mark[] => {
    const style = { colour: SYSTEMS.indexOf(system), series: system };
    // The systems often score alike, so each is drawn a little to one side.
    const nudge = own.length < sorted.length ? (system === "stereo" ? -0.012 : 0.012) * x[x.length - 1] : 0;
    const points = own.map(({ displacement, percentCorrect: { estimate, lower, upper } }) => ({
      x: displacement + nudge,
      label: `${system}, ${displacement} px`,
      y: estimate ?? 0,
      yInterval: [lower ?? 0, upper ?? 100] as const,
    }));
    const y = own.map(({ predicted }, i) => predicted ?? points[i].y);
    return [
      { type: "line", x: points.map((point) => point.x), y, ...style },
      { type: "points", points, ...style },
    ];
  });
  return {
    title,
    x: { label: "Displacement (px)", domain: [0, 1.1 * x[x.length - 1] || 1], ticks: x.length <= 8 ? x : undefined },
    y: { label: "Percent correct", domain: [-3, 103], ticks: [0, 25, 50, 75, 100] },
    marks: [{ type: "rule", y: 50, colour: "muted", dashed: true }, ...marks],
  };
}

/** Percent correct against displacement, with a panel for each pattern and polarity. */
export function scoreFigure(id: string, title: string, caption: string, conditions: readonly Plotted[]): Figure {
  const rows = groups(
    conditions,
    ({ correlation }) => correlation,
    ({ pattern }) => pattern,
  );
  const panels = rows.flatMap(([correlation, patterns]) =>
    patterns.map(([pattern, own]) => scorePanel(`${pattern}, ${polarityName(correlation)}`, own)),
  );
  return { id, title, caption, panels, columns: rows[0][1].length === 2 ? 2 : undefined };
}
