import type { Presentation, Section } from "../../figures/presentation.ts";
import { curveFigures, estimateFigure, MOST_PANELS } from "./figures.ts";
import { findingsOf } from "./findings.ts";
import { methodsOf } from "./methods.ts";
import type { PsychometricResult } from "./result.ts";
import { detailTables, differenceTables, estimateTable } from "./tables.ts";

export function presentFits(result: PsychometricResult): Presentation {
  const { figures, panels } = curveFigures(result);
  const cut = `The first ${MOST_PANELS} of ${panels} panels are drawn. Choose others with --where; results.json holds every curve.`;
  const sections: (Section | false)[] = [
    { title: "Curves", figures: figures.slice(0, 1), text: panels > MOST_PANELS ? [cut] : [] },
    figures.length > 1 && { title: "More curves", detail: true, figures: figures.slice(1) },
    {
      title: "Estimates",
      figures: result.fits.length > 1 ? [estimateFigure(result)] : [],
      tables: [estimateTable(result)],
    },
    result.differences.length > 0 && {
      title: "Differences",
      text: ["Each interval stands alone, with no correction for multiple comparisons."],
      tables: differenceTables(result),
    },
    { title: "Shape and goodness of fit", detail: result.fits.length > 12, tables: detailTables(result) },
  ];
  return {
    title: `Psychometric functions: ${result.options.response} against ${result.options.level}`,
    findings: findingsOf(result),
    sections: sections.filter((section) => section !== false),
    methods: methodsOf(result),
  };
}
