import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Presenter, Result } from "../analyses/analysis.ts";
import { commandOf } from "../analyses/command-line.ts";
import type { Presentation } from "../figures/presentation.ts";
import { PresentationView } from "./presentation-view.tsx";
import { RESULT_STYLE } from "./style.ts";

const PAGE_STYLE = "main { max-width: 960px; margin: 2rem auto; padding: 0 1rem; }";

/** The page can run no script and reach no server. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

function Provenance({ analysis, result }: { analysis: Presenter; result: Result }): JSX.Element {
  return (
    <section>
      <h2>To repeat this</h2>
      <p>
        With cuekit {result.cuekit}: <code>{commandOf(analysis, result.options, result.seed)}</code>
      </p>
      {result.inputs.length > 0 && (
        <details>
          <summary>SHA-256 of each file read</summary>
          <ul>
            {result.inputs.map(({ name, sha256 }) => (
              <li key={name}>
                {name} <code>{sha256}</code>
              </li>
            ))}
          </ul>
        </details>
      )}
    </section>
  );
}

/** A result as one self-contained HTML page. */
export function reportHtml<Saved extends Result>(
  analysis: Presenter<Saved>,
  result: Saved,
  presentation: Presentation = analysis.present(result),
): string {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{presentation.title}</title>
        <style>{RESULT_STYLE + PAGE_STYLE}</style>
      </head>
      <body>
        <main>
          <h1>{presentation.title}</h1>
          <PresentationView presentation={presentation} result={result} />
          <Provenance analysis={analysis} result={result} />
        </main>
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
