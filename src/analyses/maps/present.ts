import type { Figure, Panel } from "../../figures/figure.ts";
import { picturePanel, rasterOver } from "../../figures/picture.ts";
import type { Finding, ResultTable, Section } from "../../figures/presentation.ts";
import type { Ramp } from "../../figures/ramp.ts";
import { formatCount, formatNumber } from "../../support/format.ts";
import type { MapScore } from "../../vision/dense/score.ts";
import type { Size } from "../../vision/image.ts";
import { type Preview, unpackPreview } from "./preview.ts";
import type { MapSummary } from "./summary.ts";

export function mapPanel(title: string, whole: Size, preview: Preview, ramp: Ramp, label?: string): Panel {
  const raster = rasterOver(whole, unpackPreview(preview));
  return picturePanel(title, whole, [{ type: "heatmap", ...raster, ramp, domain: preview.domain, label }]);
}

export function confidencePanels(summary: MapSummary): Panel[] {
  const { confidence, error } = summary.previews;
  return [
    mapPanel("Confidence", summary, confidence, "grey", "P(within 1 px)"),
    ...(error ? [mapPanel("Error (blank where not scored)", summary, error, "sequential", "Error (px)")] : []),
  ];
}

export function qualityFindings({ meanConfidence, score }: MapSummary): Finding[] {
  if (!score) {
    const text = `The mean confidence is ${meanConfidence.toFixed(2)}: about ${formatNumber(100 * (1 - meanConfidence), 2)}% of pixels are expected to be wrong by over 1 px.`;
    return [{ text }];
  }
  const { pixels, bad1, bad1Confident, meanError } = score;
  const text = `Of ${formatCount(pixels, "pixel")} with ground truth, ${formatNumber(bad1)}% are wrong by over 1 px, and of the most confident 80%, ${formatNumber(bad1Confident)}%. The mean error is ${formatNumber(meanError)} px.`;
  return [{ text }];
}

const SCORE_LABELS = {
  pixels: "Pixels",
  meanError: "Mean error (px)",
  badHalf: "% > 0.5 px",
  bad1: "% > 1 px",
  bad2: "% > 2 px",
  bad1Expected: "% > 1 px, expected",
  bad1Confident: "% > 1 px, surest 80%",
} as const;

function scoreSection(score: MapScore): Section {
  const names = Object.keys(SCORE_LABELS) as (keyof typeof SCORE_LABELS)[];
  const table: ResultTable = {
    id: "score",
    title: "Against ground truth",
    columns: names.map((name) => ({ name, label: SCORE_LABELS[name] })),
    rows: [names.map((name) => score[name])],
    summary: true,
  };
  const { bad1ByConfidence: y } = score;
  const x = y.map((_, point) => (100 * (point + 1)) / y.length);
  const figure: Figure = {
    id: "errors-by-confidence",
    title: "Does confidence foretell errors?",
    caption:
      "Errors among the pixels kept, as the least confident are dropped. Useless confidence would follow the dashed line.",
    panels: [
      {
        x: { label: "Most confident pixels kept (%)", domain: [0, 100] },
        y: { label: "Wrong by over 1 px (%)", domain: [0, 1.1 * Math.max(...y) || 1] },
        marks: [
          { type: "rule", y: score.bad1, dashed: true, colour: "muted" },
          { type: "line", x, y, colour: 0 },
        ],
      },
    ],
  };
  return { title: "Accuracy", tables: [table], figures: [figure] };
}

export function scoreSections({ score }: MapSummary): Section[] {
  return score ? [scoreSection(score)] : [];
}

export const MATCHING_METHOD =
  "The likelihood of each match came from the census signatures and gradients of the two grey images, with a bounded cost for outliers. A prior favoured equal displacements at neighbouring pixels, less so across image edges, and each pixel's posterior was found by sum-product message passing along rows and columns.";
