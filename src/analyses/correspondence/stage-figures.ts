import type { Axis, Figure, Mark, Panel } from "../../figures/figure.ts";
import { picturePanel, rasterOver } from "../../figures/picture.ts";
import { linspace } from "../../numeric/elementary.ts";
import { formatNumber } from "../../support/format.ts";
import { type ComplexCell, complexCells, simpleCellRates } from "../../vision/cells.ts";
import { type Channel, receptiveFields } from "../../vision/channels.ts";
import { peakMagnitude, stimulusAnaglyph, stimulusFrames } from "../../vision/frames.ts";
import type { RgbaImage } from "../../vision/image.ts";
import { matchPrior } from "../../vision/match.ts";
import type { CorrespondenceStages } from "../../vision/model.ts";
import { gridReach, type VisualSystem } from "../../vision/settings.ts";
import type { ImagePair } from "../../vision/stimulus.ts";

type Heatmap = Extract<Mark, { type: "heatmap" }>;

const IMAGE_NAMES = { stereo: ["Left eye", "Right eye"], motion: ["First frame", "Second frame"] } as const;
export const DISPLACEMENT_AXIS: Axis = { label: "Displacement Δx (px)" };

export function channelName({ period, orientation }: Channel): string {
  return `${formatNumber(period)} px, ${formatNumber(orientation)}°`;
}

/** The channel for vertical stripes whose period is nearest to 24 px, the centre of the standard patterns' band. */
export function middleChannel(channels: readonly Channel[]): number {
  const distances = channels.map(({ period }) => Math.abs(Math.log(period / 24)));
  return distances.indexOf(Math.min(...distances));
}

function mapPanel(title: string, data: ArrayLike<number>, style: Pick<Heatmap, "ramp" | "domain">): Panel {
  const side = Math.sqrt(data.length);
  const map = { width: side, height: side, data };
  return picturePanel(title, map, [{ type: "heatmap", ...rasterOver(map, map), ...style }]);
}

/** The two images and, for stereo, their anaglyph. */
export function stimulusFigure(images: ImagePair, system: VisualSystem = "stereo"): Figure {
  const picture = (title: string, image: RgbaImage): Panel =>
    picturePanel(title, image, [{ type: "image", ...rasterOver(image, image) }]);
  const panels = stimulusFrames(images).map((frame, index) => picture(IMAGE_NAMES[system][index], frame));
  if (system === "stereo") panels.push(picture("Anaglyph (red on the left)", stimulusAnaglyph(images)));
  const caption = `The two images on the model's ${images[0].width} px retina.`;
  return { id: "stimulus", title: "The image pair", caption, panels };
}

/** One channel's even and odd fields, and the rectified rates of its four kinds of simple cell in each image. */
export function simpleCellFigure(stages: CorrespondenceStages, channel = middleChannel(stages.channels)): Figure {
  const { size, sites, system } = stages.settings;
  const rates = simpleCellRates(stages, channel);
  const { even, odd } = receptiveFields(stages.channels[channel], size);
  const strongest = peakMagnitude(even.data);
  const top = peakMagnitude(rates.flatMap((cells) => Object.values(cells).flat())) || 1;
  const kinds = { evenOn: "even +", evenOff: "even −", oddOn: "odd +", oddOff: "odd −" } as const;
  const panels = rates.flatMap((cells, image) => [
    mapPanel(image === 0 ? "Even field" : "Odd field", [even, odd][image].data, {
      ramp: "grey",
      domain: [-strongest, strongest],
    }),
    ...Object.entries(kinds).map(([kind, name]) =>
      mapPanel(`${IMAGE_NAMES[system][image].split(" ")[0]}: ${name}`, cells[kind as keyof typeof kinds], {
        domain: [0, top],
      }),
    ),
  ]);
  const caption =
    `The channel of ${channelName(stages.channels[channel])}: its two receptive fields, and the half-wave rectified ` +
    `rates at its ${sites} x ${sites} sites in each image, on one scale from 0 to ${formatNumber(top)}.`;
  return { id: "simple-cells", title: "Simple cells", caption, panels, columns: 5 };
}

/** Along the middle row of one channel: predicted and actual complex responses, the prior, and the match probability. */
export function complexCellFigure(stages: CorrespondenceStages, channel = middleChannel(stages.channels)): Figure {
  const { sites, spacing, system } = stages.settings;
  const cells = complexCells(stages, channel, sites >> 1);
  const edges = [(-sites * spacing) / 2, (sites * spacing) / 2] as const;
  const energies = [0, peakMagnitude(cells.flatMap((cell) => [cell.energy, cell.predictedEnergy])) || 1] as const;
  const panel = (title: string, key: keyof ComplexCell, label: string, domain: Heatmap["domain"]): Panel => ({
    title,
    x: { label: `${IMAGE_NAMES[system][1]}: x (px)`, domain: edges },
    y: { label: `${IMAGE_NAMES[system][0]}: x (px)`, domain: edges },
    aspect: 1,
    marks: [
      {
        type: "heatmap",
        width: sites,
        height: sites,
        x: edges,
        y: edges,
        values: cells.map((cell) => cell[key]),
        domain,
        label,
      },
    ],
  });
  return {
    id: "complex-cells",
    title: "Complex cells and local matches",
    caption:
      `Every pairing along the middle row of sites, in the channel of ${channelName(stages.channels[channel])}. A ` +
      "pairing is credible where the actual response equals the prediction. One displacement is one diagonal." +
      (cells.some(({ probability }) => probability > 0.01) ? "" : " Here none is credible."),
    panels: [
      panel("Predicted from one image", "predictedEnergy", "Response", energies),
      panel("Actual response", "energy", "Response", energies),
      panel("Prior", "prior", "Probability", [0, 1]),
      panel("Match probability", "probability", "Probability", [0, 1]),
    ],
    columns: 2,
  };
}

function channelsPanel({ channels, channelProfiles, displacements, settings }: CorrespondenceStages): Panel {
  const edge = gridReach(settings) + settings.spacing / 2;
  const periods = settings.periods.map((period) => formatNumber(period));
  const y = [-0.5, periods.length - 0.5] as const;
  const raster = { width: displacements.length, height: channels.length, values: channelProfiles.flat() };
  return {
    title: "Each channel",
    x: { ...DISPLACEMENT_AXIS, domain: [-edge, edge] },
    y: { label: "Period (px)", categories: periods },
    aspect: 0.75,
    marks: [{ type: "heatmap", ...raster, x: [-edge, edge], y, label: "Mean probability" }],
  };
}

/** The prior, and the mean match probability against displacement: by channel, by orientation and overall. */
export function readOutFigure(stages: CorrespondenceStages, trueDisplacement?: number): Figure {
  const { settings, displacements: x, orientations, profile, estimate } = stages;
  const distances = linspace(x[0], x[x.length - 1], 129);
  const y = (label: string, top: number): Axis => ({ label, domain: [0, 1.05 * top || 1] });
  const rules: Mark[] = [{ type: "rule", x: estimate, colour: "combined", series: "Estimate" }];
  if (trueDisplacement !== undefined)
    rules.push({ type: "rule", x: trueDisplacement, colour: "muted", dashed: true, series: "True displacement" });
  const byOrientation = orientations.flatMap((vote, colour): Mark[] => [
    { type: "line", x, y: vote.profile, colour, series: `${formatNumber(vote.orientation)}°` },
    { type: "points", colour, points: [{ x: vote.estimate, y: Math.max(...vote.profile) }] },
  ]);
  const rule =
    settings.system === "stereo"
      ? "Stereo takes the peak of the mean over all channels"
      : "Motion takes each orientation's peak, and averages these by how far each stands out";
  return {
    id: "read-out",
    title: "The prior and the read-out",
    caption: `${rule}: here ${formatNumber(estimate)} px. Within each period, a row is an orientation.`,
    panels: [
      {
        title: "Prior",
        x: DISPLACEMENT_AXIS,
        y: y("Prior probability", 1.2 * settings.priorHeight),
        marks: [
          {
            type: "line",
            x: distances,
            y: distances.map((distance) => matchPrior(Math.abs(distance), settings)),
            colour: "muted",
          },
        ],
      },
      channelsPanel(stages),
      {
        title: "Each orientation",
        x: DISPLACEMENT_AXIS,
        y: y("Mean probability", peakMagnitude(orientations.flatMap((vote) => vote.profile))),
        marks: byOrientation,
      },
      {
        title: "All channels",
        x: DISPLACEMENT_AXIS,
        y: y("Mean probability", peakMagnitude(profile)),
        marks: [{ type: "line", x, y: profile, colour: "predicted" }, ...rules],
      },
    ],
    columns: 2,
  };
}

/** Every stage of one run, in order. `channel` is an index into `stages.channels`. */
export function correspondenceStageFigures(
  stages: CorrespondenceStages,
  { channel, trueDisplacement }: { channel?: number; trueDisplacement?: number } = {},
): Figure[] {
  return [
    stimulusFigure(stages.images, stages.settings.system),
    simpleCellFigure(stages, channel),
    complexCellFigure(stages, channel),
    readOutFigure(stages, trueDisplacement),
  ];
}
