import { strToU8, zipSync } from "fflate";
import type { JSX } from "preact";
import type { Analysis } from "../../analyses/analysis.ts";
import type { Outcome } from "../../analyses/run.ts";
import { tableCsv } from "../../figures/csv.ts";
import type { Figure } from "../../figures/figure.ts";
import { figureSvg, PNG_ZOOM } from "../../figures/svg.tsx";
import { reportFiles } from "../../report/files.ts";
import { reportHtml } from "../../report/html.tsx";
import { REPORT_FILE, RESULT_FILE, resultJson, safeName } from "../../report/names.ts";
import type { Interaction } from "../../report/presentation-view.tsx";
import { download } from "../jobs/files.ts";

type Content = Blob | Uint8Array | string;

function Download(props: {
  name: string;
  label: string;
  small?: boolean;
  make(): Content | Promise<Content>;
}): JSX.Element {
  const { name, label, small, make } = props;
  return (
    <button
      type="button"
      class={small ? "small" : undefined}
      title={`Download ${name}`}
      onClick={async () => download(name, await make())}
    >
      {label}
    </button>
  );
}

async function figurePng(figure: Figure): Promise<Blob> {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(figureSvg(figure))}` });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_ZOOM * image.width, PNG_ZOOM * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export const DOWNLOADS: Interaction = {
  figureActions: (figure) => (
    <>
      <Download small name={`${safeName(figure.id)}.svg`} label="SVG" make={() => figureSvg(figure)} />
      <Download small name={`${safeName(figure.id)}.png`} label="PNG" make={() => figurePng(figure)} />
    </>
  ),
  tableActions: (table) => (
    <Download small name={`${safeName(table.id)}.csv`} label="CSV" make={() => tableCsv(table)} />
  ),
};

function archive(analysis: Analysis, { result, attachments }: Outcome): Uint8Array {
  const files = [...reportFiles(analysis, result), { name: RESULT_FILE, content: resultJson(result) }, ...attachments];
  return zipSync(
    Object.fromEntries(
      files.map(({ name, content }) => [name, typeof content === "string" ? strToU8(content) : content]),
    ),
  );
}

export function ResultDownloads({ analysis, outcome }: { analysis: Analysis; outcome: Outcome }): JSX.Element {
  const { result, attachments } = outcome;
  return (
    <>
      <span class="hint">Download</span>
      <Download name={REPORT_FILE} label="Report" make={() => reportHtml(analysis, result)} />
      <Download name={RESULT_FILE} label={RESULT_FILE} make={() => resultJson(result)} />
      {"study" in result && (
        <Download name="study.json" label="Study file" make={() => JSON.stringify(result.study, null, 2)} />
      )}
      {attachments.map(({ name, content }) => (
        <Download key={name} name={name} label={name} make={() => content} />
      ))}
      <Download name={`cuekit-${analysis.name}.zip`} label="Everything (zip)" make={() => archive(analysis, outcome)} />
    </>
  );
}
