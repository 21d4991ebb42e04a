export { openResult } from "../analyses/saved.ts";
export { tableCsv } from "../figures/csv.ts";
export type { Axis, Figure, Mark, Panel } from "../figures/figure.ts";
export type { Presentation, ResultTable } from "../figures/presentation.ts";
export { figureSvg } from "../figures/svg.tsx";
export { reportFiles } from "../report/files.ts";
export { reportHtml } from "../report/html.tsx";
