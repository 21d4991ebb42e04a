import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { VisualSystem } from "../../vision/settings.ts";
import { Runner, submitting } from "../controls/runner.tsx";
import type { JobRequest } from "../jobs/run-job.ts";
import { useJob } from "../jobs/use-job.ts";
import { JobView } from "../results/result-view.tsx";

function requestFor(system: VisualSystem, files: File[]): JobRequest {
  const [first, second] = files.map(({ name }) => name);
  return system === "stereo"
    ? { analysis: "disparity", options: { left: first, right: second }, files }
    : { analysis: "flow", options: { first, second }, files };
}

/** The disparity or flow at every pixel of a pair of images. */
export function DenseMaps({ system, files }: { system: VisualSystem; files: File[] }): JSX.Element {
  const job = useJob();
  useEffect(() => job.reset(), [system, files]);
  return (
    <>
      <form aria-label="Dense map" onSubmit={submitting(() => job.start(requestFor(system, files)))}>
        <p>
          {system === "stereo" ? "The disparity" : "The motion"} at every pixel of the whole images, with a confidence
          for each. This is made for photographs, and takes the two images to have the same contrast.
        </p>
        <Runner job={job} label={system === "stereo" ? "Compute disparity" : "Compute flow"} />
      </form>
      <JobView job={job} />
    </>
  );
}
