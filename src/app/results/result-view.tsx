import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Analysis } from "../../analyses/analysis.ts";
import { commandOf } from "../../analyses/command-line.ts";
import type { Outcome } from "../../analyses/run.ts";
import { PresentationView } from "../../report/presentation-view.tsx";
import { Alert } from "../controls/fields.tsx";
import type { JobRequest } from "../jobs/run-job.ts";
import { type JobState, useAnalysis } from "../jobs/use-job.ts";
import { DOWNLOADS, ResultDownloads } from "./downloads.tsx";
import { Figures } from "./figures.tsx";

export function CopyButton({ label, text }: { label: string; text(): string }): JSX.Element {
  const [said, setSaid] = useState("");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      setSaid("Copied.");
    } catch {
      setSaid("The browser does not allow copying here.");
    }
  };
  return (
    <>
      <button type="button" onClick={copy} onBlur={() => setSaid("")}>
        {label}
      </button>
      <span class="hint" role="status">
        {said}
      </span>
    </>
  );
}

function Finished({
  analysis,
  outcome,
  provisional,
}: {
  analysis: Analysis;
  outcome: Outcome;
  provisional?: boolean;
}): JSX.Element {
  // Drawn once for each outcome, and not again as the user types beside it.
  return useMemo(() => {
    const { result } = outcome;
    const presentation = analysis.present(result);
    if (provisional) {
      return (
        <article aria-busy>
          <h1>{presentation.title}</h1>
          <p class="notice">Still running: these figures are provisional, and the findings follow at the end.</p>
          <Figures figures={presentation.sections.flatMap(({ figures = [] }) => figures)} />
        </article>
      );
    }
    const command = commandOf(analysis, result.options, result.seed);
    return (
      <article>
        <h1>{presentation.title}</h1>
        <div class="row">
          <ResultDownloads analysis={analysis} outcome={outcome} />
          <CopyButton label="Copy command" text={() => command} />
        </div>
        <PresentationView presentation={presentation} result={result} interaction={DOWNLOADS} />
        <h2>The same from the command line</h2>
        <code class="command">{command}</code>
      </article>
    );
  }, [analysis, outcome, provisional]);
}

/** A job's error or result. `request` is what the form would run now, to tell when the result is out of date. */
export function JobView({ job, request }: { job: JobState; request?: JobRequest }): JSX.Element {
  const { outcome, error, running } = job;
  const analysis = useAnalysis(outcome?.result.analysis ?? "inspect");
  const stale = job.request && request && JSON.stringify(job.request) !== JSON.stringify(request);
  return (
    <>
      <Alert message={error} />
      {outcome && stale && <p class="notice">The settings have changed since this result. Run again to update it.</p>}
      {outcome && analysis && <Finished {...{ analysis, outcome }} provisional={running} />}
    </>
  );
}
