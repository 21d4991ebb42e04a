import type { JSX } from "preact";
import type { JobControl } from "../jobs/use-job.ts";

/** A form's submit button, with the progress of its job and a way to cancel it. */
export function Runner({ job, label, disabled }: { job: JobControl; label: string; disabled?: boolean }): JSX.Element {
  return (
    <div class="row runner">
      <button type="submit" class="primary" disabled={disabled}>
        {label}
      </button>
      {job.running && (
        <>
          <progress aria-label="Progress" value={job.progress} />
          <button type="button" onClick={job.cancel}>
            Cancel
          </button>
        </>
      )}
      <span class="hint" role="status">
        {job.cancelled && "Cancelled."}
      </span>
    </div>
  );
}

/** A handler for a form that stays on the page. */
export function submitting(action: () => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    action();
  };
}
