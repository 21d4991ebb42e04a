import type { Attachment, Presenter, Result } from "../analyses/analysis.ts";
import { tableCsv } from "../figures/csv.ts";
import { figureSvg } from "../figures/svg.tsx";
import { reportHtml } from "./html.tsx";
import { REPORT_FILE, safeName } from "./names.ts";

export interface ReportFile extends Attachment {
  /** From a folded section, such as one subject's. */
  detail?: boolean;
}

/** Gives paths, numbering any that would repeat. */
function pathMaker(folder: string, extension: string): (id: string) => string {
  const taken = new Set<string>();
  return (id) => {
    let name = safeName(id);
    for (let copy = 2; taken.has(name); copy++) name = `${safeName(id)}_${copy}`;
    taken.add(name);
    return `${folder}/${name}.${extension}`;
  };
}

/** The report, with each table as CSV and each figure as SVG. */
export function reportFiles<Saved extends Result>(analysis: Presenter<Saved>, result: Saved): ReportFile[] {
  const presentation = analysis.present(result);
  const [tablePath, figurePath] = [pathMaker("tables", "csv"), pathMaker("figures", "svg")];
  return [
    { name: REPORT_FILE, content: reportHtml(analysis, result, presentation) },
    ...presentation.sections.flatMap(({ tables = [], figures = [], detail }) => [
      ...tables.map((table) => ({ name: tablePath(table.id), content: tableCsv(table) })),
      ...figures.map((figure) => ({ name: figurePath(figure.id), content: figureSvg(figure), detail })),
    ]),
  ];
}
