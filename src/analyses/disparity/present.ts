import type { Figure } from "../../figures/figure.ts";
import type { Presentation } from "../../figures/presentation.ts";
import type { DisparityRange } from "../../vision/dense/stereo-candidates.ts";
import { formatSize } from "../../vision/image.ts";
import type { Result, ResultBody } from "../analysis.ts";
import { confidencePanels, MATCHING_METHOD, mapPanel, qualityFindings, scoreSections } from "../maps/present.ts";
import type { MapSummary } from "../maps/summary.ts";

export interface DisparityBody extends ResultBody, MapSummary, DisparityRange {
  /** The range that holds about 99% of the map, in pixels. */
  found: [number, number];
}

export function presentDisparity(result: Result<DisparityBody, unknown>): Presentation {
  const { previews, found, minDisparity, maxDisparity } = result;
  const searched = `${minDisparity} to ${maxDisparity} px`;
  const figure: Figure = {
    id: "disparity",
    title: "The disparity map",
    caption:
      "Left pixel x shows what right pixel x − disparity does, so nearer surfaces have larger disparities. Confidence is the probability of being right to within a pixel; it is low where a surface is blank or hidden from the right eye.",
    columns: 2,
    panels: [
      mapPanel("Left image", result, previews.image, "grey", "Grey level"),
      mapPanel("Disparity", result, previews.map[0], "sequential", "Disparity (px)"),
      ...confidencePanels(result),
    ],
  };
  const text = `Over ${formatSize(result)} pixels, nearly all disparities lie between ${found[0].toFixed(1)} and ${found[1].toFixed(1)} px; ${searched} was searched.`;
  return {
    title: "Dense disparity",
    findings: [{ text }, ...qualityFindings(result)],
    sections: [{ title: "Maps", figures: [figure] }, ...scoreSections(result)],
    methods: `Disparities from ${searched} were estimated with cuekit ${result.cuekit}. ${MATCHING_METHOD} Occluded and doubtful pixels took the disparity of the farther neighbouring surface, and estimates were refined to fractions of a pixel from the image gradients.`,
  };
}
