import type { Figure, Mark, Panel } from "../../figures/figure.ts";
import { formatNumber } from "../../support/format.ts";
import { channelCrossCorrelation, runCrossCorrelation } from "../../vision/cross-correlation.ts";
import type { CorrespondenceModel } from "../../vision/model.ts";
import { gridReach } from "../../vision/settings.ts";
import type { ImagePair } from "../../vision/stimulus.ts";
import { channelName, DISPLACEMENT_AXIS, middleChannel } from "./stage-figures.ts";

function correlationPanel(
  images: ImagePair,
  { channels, settings }: CorrespondenceModel,
  channel: number,
  marks: Mark[],
): Panel {
  const { width: size, data } = channelCrossCorrelation(images, channels[channel]);
  const reach = Math.min(Math.ceil(gridReach(settings)), size / 2 - 1);
  const [side, start] = [2 * reach + 1, size / 2 - reach];
  const values = Array.from(
    { length: side * side },
    (_, i) => data[(start + Math.floor(i / side)) * size + start + (i % side)],
  );
  const edges = [-reach - 0.5, reach + 0.5] as const;
  return {
    title: channelName(channels[channel]),
    x: { label: "Δx (px)", domain: edges },
    y: { label: "Δy (px)", domain: edges, reverse: true },
    aspect: 1,
    marks: [
      {
        type: "heatmap",
        width: side,
        height: side,
        x: edges,
        y: edges,
        values,
        ramp: "diverging",
        domain: [-1, 1],
        label: "Correlation",
      },
      ...marks,
    ],
  };
}

/** The cross-correlation account, at the period of `channel`: each orientation's 2-D correlation, then their Δy = 0 rows. */
export function crossCorrelationFigures(
  images: ImagePair,
  model: CorrespondenceModel,
  { channel = middleChannel(model.channels), trueDisplacement }: { channel?: number; trueDisplacement?: number } = {},
): Figure[] {
  const { orientations } = model.settings;
  const shown = Array.from({ length: orientations }, (_, index) => channel - (channel % orientations) + index);
  const { displacements: x, channels, row, summed } = runCrossCorrelation(images, model);
  const truth = trueDisplacement === undefined ? [] : [trueDisplacement];
  const dots = truth.map((at): Mark => ({ type: "points", points: [{ x: at, y: 0 }], colour: "combined" }));
  const rules = truth.map(
    (at): Mark => ({ type: "rule", x: at, colour: "muted", dashed: true, series: "True displacement" }),
  );
  const rowPanel = (title: string, marks: Mark[]): Panel => ({
    title,
    x: DISPLACEMENT_AXIS,
    y: { label: "Correlation at Δy = 0", domain: [-1, 1] },
    marks: [...rules, ...marks],
  });
  // Mirror orientations have nearly the same row, so one of each pair is dashed.
  const lines = (sign: number): Mark[] =>
    shown.map((index, colour) => {
      const { orientation } = model.channels[index];
      const y = Array.from(channels[index].row, (value) => sign * value);
      return { type: "line", x, y, colour, series: `${formatNumber(orientation)}°`, dashed: orientation > 90 };
    });
  return [
    {
      id: "cross-correlation",
      title: "Cross-correlation in each channel",
      caption:
        "The correlation of the two filtered images at each shift. Inverting one image turns the peak at the true " +
        `displacement${truth.length > 0 ? " (the dot)" : ""} into a trough, flanked by false peaks.`,
      panels: shown.map((index) => correlationPanel(images, model, index, dots)),
    },
    {
      id: "cross-correlation-rows",
      title: "The cross-correlation observer",
      caption:
        "False peaks lie about period / (2 cos θ) to either side of the true displacement, so the nearer ones share a " +
        "sign across orientations but differ in position. The middle panel shows the same pair with one image's contrast flipped. " +
        "Summing the channels and taking the highest positive peak after " +
        `weighting by the prior gives ${summed} px; with no such peak, the estimate is 0.`,
      panels: [
        rowPanel(`Period ${formatNumber(model.channels[channel].period)} px`, lines(1)),
        rowPanel("At the opposite polarity", lines(-1)),
        rowPanel("All channels", [
          { type: "line", x, y: [...row], colour: "predicted" },
          { type: "rule", x: summed, colour: "combined", series: "Estimate" },
        ]),
      ],
    },
  ];
}
