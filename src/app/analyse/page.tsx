import type { JSX } from "preact";
import { formatCount } from "../../support/format.ts";
import { Alert, Select } from "../controls/fields.tsx";
import { FileChoice, useDroppedFiles } from "../controls/file-drop.tsx";
import { OptionForm } from "../controls/option-form.tsx";
import { Runner, submitting } from "../controls/runner.tsx";
import { JobView } from "../results/result-view.tsx";
import { EXAMPLES } from "./examples.ts";
import { Preview } from "./preview.tsx";
import { ANALYSES, choicesFor, MAIN_OPTIONS, READING_OPTIONS, suggestedSettings, withValues } from "./settings.ts";
import { useWorkspace, type Workspace } from "./use-workspace.ts";

function Welcome({ open }: Workspace): JSX.Element {
  return (
    <>
      <h1>Do people combine cues optimally?</h1>
      <p>
        Drop in a trial file: CSV or other text, Excel, JSON from jsPsych, or MATLAB. It needs one row for each trial,
        or counts. Several files, such as one for each subject, are read together. A saved results.json opens here too.
      </p>
      <p>Or try an example:</p>
      <div class="row">
        {EXAMPLES.map(({ title, files }) => (
          <button key={title} type="button" onClick={() => open(files(), true)}>
            {title}
          </button>
        ))}
      </div>
    </>
  );
}

function SettingsForm({ settings, setSettings, setStudy, infos, inspection }: Workspace): JSX.Element {
  const columns = inspection?.columns.map(({ name }) => name) ?? [];
  const main = [...MAIN_OPTIONS[settings.analysis], ...settings.suggested];
  const form = (reading: boolean): JSX.Element => (
    <OptionForm
      key={`${settings.analysis} ${reading}`}
      infos={infos.filter(({ key }) => key !== "files" && READING_OPTIONS.includes(key) === reading)}
      values={settings.values[settings.analysis]}
      main={main}
      more={reading ? "Reading and choosing rows" : undefined}
      choicesFor={(info) => choicesFor(info, settings, columns)}
      onChange={(key, value) => setSettings(withValues(settings, { [key]: value }))}
      onFile={setStudy}
    />
  );
  return (
    <>
      <Select
        label="Analysis"
        value={settings.analysis}
        choices={ANALYSES}
        onChange={(analysis) => setSettings({ ...settings, analysis })}
      />
      {form(false)}
      {form(true)}
      {settings.edited && inspection?.suggestions[0] && (
        <button type="button" onClick={() => setSettings(suggestedSettings(inspection))}>
          Use the suggested settings
        </button>
      )}
    </>
  );
}

function TableView({ reading, inspection, settings, setSettings, infos, job }: Workspace): JSX.Element | null {
  if (reading.running && !inspection) return <p role="status">Reading…</p>;
  if (!inspection || reading.error || job.outcome) return null;
  return (
    <Preview
      inspection={inspection}
      analysis={settings.analysis}
      roles={infos.filter(({ role }) => role === "column")}
      values={settings.values[settings.analysis]}
      onChange={(values) => setSettings(withValues(settings, values))}
    />
  );
}

export function AnalysePage({ shown }: { shown: boolean }): JSX.Element {
  const workspace = useWorkspace();
  const { trialFiles, reading, job, request, open } = workspace;
  useDroppedFiles(shown, open);
  const loaded = trialFiles.length > 0;
  const names = trialFiles.length === 1 ? trialFiles[0].name : formatCount(trialFiles.length, "file");
  return (
    <>
      <form class="side" aria-label="Settings" onSubmit={submitting(() => job.start(request))}>
        <FileChoice
          multiple
          label={loaded ? `${names}: drop or choose others` : "Drop files anywhere, or choose them"}
          onFiles={open}
        />
        {(loaded || job.outcome) && (
          <Select
            label="Example"
            value=""
            choices={[["", "Choose…"], ...EXAMPLES.map(({ title }, i) => [String(i), title] as const)]}
            onChange={(index) => open(EXAMPLES[Number(index)].files(), true)}
          />
        )}
        {loaded && <SettingsForm {...workspace} />}
        {loaded && <Runner job={job} label="Run" disabled={reading.running} />}
      </form>
      <div class="view">
        <Alert message={reading.error === job.error ? undefined : reading.error} />
        {loaded && job.outcome && (
          <div class="row">
            <button type="button" onClick={() => job.reset()}>
              ← Back to the table
            </button>
          </div>
        )}
        <JobView job={job} request={request} />
        {loaded ? <TableView {...workspace} /> : !job.outcome && <Welcome {...workspace} />}
      </div>
    </>
  );
}
