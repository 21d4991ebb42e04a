/** Signs that the columns do not mean what the study says. A fit would go through all the same, and mislead. */
import { group, sum } from "d3-array";
import type { Stimulus } from "../../model/observer.ts";
import type { Trials } from "../../model/trials.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { type Study, type StudyTask, TASK_FACTOR, tasksOf } from "./study.ts";
import type { Subject } from "./subjects.ts";

/** A correlation this many standard errors below zero is no accident. */
const CLEARLY_NEGATIVE = -4;

/** What the response should rise with. */
function driveOf({ kind, report = 1 }: StudyTask, stimulus: Stimulus): number {
  return kind === "unity" ? -Math.abs(Number(stimulus.s1) - Number(stimulus.s2)) : Number(stimulus[`s${report}`]);
}

/** The correlation of response with drive, in standard errors. */
function trend(task: StudyTask, trials: Trials): number {
  const cells = trials.flatMap(({ stimulus, responses, counts }) =>
    responses.map((y, k) => ({ x: driveOf(task, stimulus), y, count: counts[k] })),
  );
  const total = sum(cells, ({ count }) => count);
  const mean = (of: (x: number, y: number) => number): number =>
    sum(cells, ({ x, y, count }) => count * of(x, y)) / total;
  const [meanX, meanY] = [mean((x) => x), mean((_, y) => y)];
  const variances = mean((x) => (x - meanX) ** 2) * mean((_, y) => (y - meanY) ** 2);
  return variances > 1e-24 ? mean((x, y) => (x - meanX) * (y - meanY)) * Math.sqrt(total / variances) : 0;
}

function taskDoubts(task: StudyTask, bySubject: [subject: string, trials: Trials][]): Warning[] {
  const warnings: Warning[] = [];
  const reversed = bySubject.filter(([, trials]) => trend(task, trials) < CLEARLY_NEGATIVE).map(([subject]) => subject);
  if (reversed.length > 0) {
    const who = reversed[0] + (reversed.length > 1 ? ` and ${reversed.length - 1} more` : "");
    const what =
      task.kind === "unity" ? '"same" grows more common with the conflict' : "responses fall as the cue rises";
    const message = `${who}, task "${task.name}": ${what}, which no causal-inference model can fit. Check --yes and the columns' signs, or leave a subject out with --where 'COLUMN!=VALUE'.`;
    throw new InputError(message);
  }
  const signs = new Set(
    bySubject.flatMap(([, trials]) => trials.map(({ stimulus }) => Math.sign(driveOf(task, stimulus)))),
  );
  if (task.kind === "leftRight" && signs.size === 1 && !signs.has(0)) {
    const message = `Task "${task.name}" asks for left or right of 0, but its stimuli all lie on one side. If the reference was elsewhere, subtract it from both cues.`;
    warnings.push({ code: "one-sided-stimuli", message });
  }
  return warnings;
}

/** Throws if responses run against the stimuli, since every estimate would then be meaningless. */
export function doubtsAbout(study: Study, subjects: readonly Subject[]): Warning[] {
  const split = subjects.map(
    ({ subject, trials }) => [subject, group(trials, ({ factors }) => factors[TASK_FACTOR])] as const,
  );
  return tasksOf(study)
    .filter(({ kind }) => kind)
    .flatMap((task) =>
      taskDoubts(
        task,
        split.map(([subject, byTask]) => [subject, byTask.get(task.name) ?? []]),
      ),
    );
}
