import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FormValues } from "../controls/form-values.ts";
import { OptionForm } from "../controls/option-form.tsx";
import { Runner, submitting } from "../controls/runner.tsx";
import { useOptions } from "../controls/use-options.ts";
import { useJob } from "../jobs/use-job.ts";
import { JobView } from "../results/result-view.tsx";

const MAIN = ["rule", "sigmas", "subjects", "trials", "conflict", "runs", "power"];

/** Smaller than the command's sweep, so that a first try ends in well under a minute. */
const START: FormValues = { subjects: "16", trials: "90, 180, 360", runs: "60" };

export function PlanPage(): JSX.Element {
  const [values, setValues] = useState(START);
  const [pilot, setPilot] = useState<File[]>([]);
  const { infos, request } = useOptions("plan", values, pilot);
  const job = useJob();
  return (
    <>
      <form class="side" aria-label="Design" onSubmit={submitting(() => job.start(request, true))}>
        <h2>Design</h2>
        <OptionForm
          {...{ infos, values }}
          main={MAIN}
          onChange={(key, value) => setValues({ ...values, [key]: value })}
          onFile={(file) => setPilot([file])}
        />
        <Runner job={job} label="Simulate" disabled={infos.length === 0} />
      </form>
      <div class="view">
        {!job.outcome && (
          <>
            <h1>Plan a study</h1>
            <p>
              Could your design tell an observer who combines cues from one who uses only the better cue? Describe it,
              and cuekit simulates the whole study many times, runs the real analysis on each, and counts how often the
              finding is right. The power curves fill in as the runs finish.
            </p>
            <p>To start from a pilot, analyse it, download its results.json, and choose that under More options.</p>
          </>
        )}
        <JobView job={job} request={request} />
      </div>
    </>
  );
}
