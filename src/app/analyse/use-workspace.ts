import { useEffect, useState } from "preact/hooks";
import { RESULT_FORMAT } from "../../analyses/analysis.ts";
import { STUDY_FORMAT } from "../../analyses/fit/study.ts";
import type { Inspection } from "../../analyses/inspect/describe.ts";
import type { OptionInfo } from "../../analyses/options.ts";
import { openResult } from "../../analyses/saved.ts";
import type { FormValues } from "../controls/form-values.ts";
import { useOptions } from "../controls/use-options.ts";
import { readBrowserFile } from "../jobs/files.ts";
import type { JobRequest } from "../jobs/run-job.ts";
import { type JobControl, useJob } from "../jobs/use-job.ts";
import { NO_SETTINGS, type Settings, suggestedSettings, withValues } from "./settings.ts";

/** The files, what was read from them, the settings, and the analysis that runs on them. */
export interface Workspace {
  trialFiles: File[];
  reading: JobControl;
  /** Of the latest files that could be read. */
  inspection?: Inspection;
  settings: Settings;
  infos: OptionInfo[];
  request: JobRequest;
  job: JobControl;
  setSettings(settings: Settings): void;
  setStudy(file: File): void;
  /** Takes trial files, a study or a saved result. With `afresh`, the settings give way to new suggestions. */
  open(files: File[], afresh?: boolean): Promise<void>;
}

/** Milliseconds after the last keystroke in a reading option. */
const REREAD_DELAY = 300;

async function formatOf(file: File): Promise<string | undefined> {
  return (await file.slice(0, 4096).text()).match(/"format"\s*:\s*"(cuekit-\w+)"/)?.[1];
}

export function useWorkspace(): Workspace {
  const [trialFiles, setTrialFiles] = useState<File[]>([]);
  const [study, setStudy] = useState<File>();
  const [settings, setSettings] = useState(NO_SETTINGS);
  const [inspection, setInspection] = useState<Inspection>();
  const [reading, job] = [useJob(), useJob()];
  const values: FormValues = { ...settings.values[settings.analysis], files: trialFiles.map(({ name }) => name) };
  const { infos, request } = useOptions(settings.analysis, values, study ? [...trialFiles, study] : trialFiles);
  // Conditions that were only suggested belong to the last table, and must not stop the next from being read.
  const inspect = useOptions("inspect", settings.edited ? values : { files: values.files }, trialFiles).request;

  useEffect(() => {
    if (!inspect.options.files) return;
    const timer = setTimeout(() => reading.start(inspect), reading.request?.files === trialFiles ? REREAD_DELAY : 0);
    return () => clearTimeout(timer);
  }, [trialFiles, JSON.stringify(inspect.options)]);

  useEffect(() => {
    const read = reading.outcome?.result as unknown as Inspection | undefined;
    if (!read) return;
    setInspection(read);
    setSettings((earlier) => (earlier.edited ? earlier : suggestedSettings(read)));
  }, [reading.outcome]);

  const open = async (files: File[], afresh = false): Promise<void> => {
    try {
      const formats = await Promise.all(files.map(formatOf));
      const [saved, described] = [RESULT_FORMAT, STUDY_FORMAT].map((format) => files[formats.indexOf(format)]);
      if (saved)
        return job.reset({
          outcome: { result: (await openResult(await readBrowserFile(saved))).result, attachments: [] },
        });
      const trials = files.filter((file) => file !== described);
      job.reset();
      if (trials.length > 0) setTrialFiles(trials);
      if (described) setStudy(described);
      const kept = afresh ? NO_SETTINGS : settings;
      setSettings(described ? withValues(kept, { study: described.name }, "fit") : kept);
    } catch (error) {
      job.reset({ error: (error as Error).message });
    }
  };
  return { trialFiles, reading, inspection, settings, infos, request, job, setSettings, setStudy, open };
}
