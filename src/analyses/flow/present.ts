import type { Figure, Panel } from "../../figures/figure.ts";
import { picturePanel, rasterOver } from "../../figures/picture.ts";
import type { Presentation } from "../../figures/presentation.ts";
import { linspace } from "../../numeric/elementary.ts";
import { formatSize } from "../../vision/image.ts";
import type { Result, ResultBody } from "../analysis.ts";
import { flowColours } from "../maps/flow-colours.ts";
import { confidencePanels, MATCHING_METHOD, mapPanel, qualityFindings, scoreSections } from "../maps/present.ts";
import { unpackPreview } from "../maps/preview.ts";
import type { MapSummary } from "../maps/summary.ts";

const KEY_SIDE = 65;

export interface FlowBody extends ResultBody, MapSummary {
  /** The range searched on each axis, in pixels. */
  maxDisplacement: number;
  /** The movement that about 99.5% of the map stays within, in pixels. */
  fastest: number;
}

function colourKey(full: number): Panel {
  const steps = linspace(-full, full, KEY_SIDE);
  const [u, v] = [steps.flatMap(() => steps), steps.flatMap((step) => steps.map(() => step))].map((values) => ({
    width: KEY_SIDE,
    height: KEY_SIDE,
    data: Float32Array.from(values),
  }));
  const domain = [-full, full] as const;
  const values = flowColours({ u, v }, full).data;
  return {
    title: "Key",
    x: { label: "Rightward (px)", domain },
    y: { label: "Downward (px)", domain, reverse: true },
    aspect: 1,
    marks: [{ type: "image", width: KEY_SIDE, height: KEY_SIDE, x: domain, y: domain, values }],
  };
}

export function presentFlow(result: Result<FlowBody, unknown>): Presentation {
  const { previews, fastest, maxDisplacement } = result;
  const [u, v] = previews.map.map(unpackPreview);
  const [, full] = previews.map[0].domain;
  const figure: Figure = {
    id: "flow",
    title: "The flow field",
    caption: "Where each pixel of the first frame moves to: hue gives the direction, and saturation the distance.",
    panels: [
      mapPanel("First frame", result, previews.image, "grey"),
      picturePanel("Flow", result, [{ type: "image", ...rasterOver(result, flowColours({ u, v }, full)) }]),
      colourKey(full),
    ],
  };
  const components: Figure = {
    id: "flow-components",
    title: "The flow's components and confidence",
    caption: "The same flow, one axis at a time. Confidence is the probability of being right to within a pixel.",
    columns: 2,
    panels: ["Rightward", "Downward"]
      .map((name, axis) => mapPanel(name, result, previews.map[axis], "diverging", `${name} (px)`))
      .concat(confidencePanels(result)),
  };
  const text = `Over ${formatSize(result)} pixels, nearly all movements are within ${fastest.toFixed(1)} px; ±${maxDisplacement} px was searched on each axis.`;
  return {
    title: "Dense optical flow",
    findings: [{ text }, ...qualityFindings(result)],
    sections: [{ title: "Maps", figures: [figure, components] }, ...scoreSections(result)],
    methods: `Displacements of up to ${maxDisplacement} px on each axis were estimated with cuekit ${result.cuekit}. ${MATCHING_METHOD} The result was refined from coarse to fine to the most probable continuous flow, under heavy-tailed penalties on changes in image gradient and on differences between neighbours.`,
  };
}
