import { mean } from "d3-array";
import * as z from "zod";
import { clamp } from "../../numeric/elementary.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { checked, openState, type SavedState, STATE_VERSION, yesOrNo } from "./state.ts";

export interface StaircaseSettings {
  /** The first level. Higher levels must make "correct" (or "yes") more likely. */
  start: number;
  /** The step down; or a list, which moves on by one at each reversal and then stays at its last. */
  step: number | readonly number[];
  /** Correct responses in a row that lower the level; 2 by default. */
  down?: number;
  /** Wrong responses in a row that raise it; 1 by default. */
  up?: number;
  /** The step up as a multiple of the step down; 1 by default. */
  upRatio?: number;
  /** On the log scale a step is in log10 units, and the threshold is a geometric mean. Linear by default. */
  scale?: "linear" | "log";
  /** The lowest and highest levels that can be shown. */
  range?: readonly [number, number];
  /** The run is finished after this many reversals (12 by default) or this many trials (500), whichever is first. */
  reversals?: number;
  trials?: number;
}

export interface StaircaseTrial {
  level: number;
  response: number;
}

export type StaircaseState = SavedState<"staircase", StaircaseSettings, StaircaseTrial>;

export interface StaircaseResult {
  /** The mean level at the last even number of reversals, leaving out the first and any reached by a larger step. */
  threshold: number | null;
  /** The probability correct at which steps up and down balance. */
  target: number;
  reversals: number[];
  warnings: Warning[];
}

export interface Staircase {
  next(): number;
  /** Takes in the response to the level that `next` gave. */
  record(correct: boolean | number): void;
  readonly trialCount: number;
  readonly finished: boolean;
  result(): StaircaseResult;
  toJSON(): StaircaseState;
}

const count = z.int().min(1);
const size = z.number().positive();
const settingsSchema = z.strictObject({
  start: z.number(),
  step: z.union([size, z.array(size).min(1)], "expected a number above 0, or a list of them"),
  down: count.max(20).default(2),
  up: count.max(20).default(1),
  upRatio: size.default(1),
  scale: z.enum(["linear", "log"]).default("linear"),
  range: z.tuple([z.number(), z.number()]).optional(),
  reversals: count.default(12),
  trials: count.default(500),
});
type Settings = z.output<typeof settingsSchema>;

/** Reversals that do not count towards the threshold: one for each step size. */
const earlyReversals = ({ step }: Settings): number => [step].flat().length;

function readSettings(given: StaircaseSettings): Settings {
  const settings = checked(settingsSchema, given, "Staircase");
  const { start, range, scale, reversals } = settings;
  if (range && !(range[0] < range[1] && range[0] <= start && start <= range[1]))
    throw new InputError(`Staircase: the range, ${range.join(" to ")}, must rise and hold the start, ${start}.`);
  if (scale === "log" && (range?.[0] ?? start) <= 0)
    throw new InputError("Staircase: on the log scale, the start and the range must be above 0.");
  const least = earlyReversals(settings) + 2;
  if (reversals < least)
    throw new InputError(`Staircase: ${reversals} reversals give no threshold with these steps. Use ${least} or more.`);
  return settings;
}

/** Solves for the probability correct at which the level is expected to stay where it is, by bisection. */
function targetOf({ down, up, upRatio }: Settings): number {
  let [low, high] = [0, 1];
  for (let round = 0; round < 50; round++) {
    const p = (low + high) / 2;
    // The odds that a run of `down` correct responses comes before a run of `up` wrong ones.
    const odds = (p ** (down - 1) * (1 - (1 - p) ** up)) / ((1 - p) ** (up - 1) * (1 - p ** down));
    if (odds < upRatio) low = p;
    else high = p;
  }
  return low;
}

function summarise(settings: Settings, reversals: number[], lastBlocked: number): StaircaseResult {
  const early = earlyReversals(settings);
  const used = reversals.slice(early + (Math.abs(reversals.length - early) % 2));
  const result = { threshold: null, target: targetOf(settings), reversals: [...reversals] };
  if (used.length === 0) {
    const message = `A threshold needs ${early + 2} reversals, but there were ${reversals.length}.`;
    return { ...result, warnings: [{ code: "too-few-reversals", message }] };
  }
  const threshold = settings.scale === "log" ? 10 ** (mean(used, Math.log10) as number) : (mean(used) as number);
  const message =
    "The range cut short a step among the reversals that were averaged, so the threshold may lie beyond it.";
  const blocked = lastBlocked >= reversals.length - used.length;
  return { ...result, threshold, warnings: blocked ? [{ code: "range-reached", message }] : [] };
}

function stepFrom(level: number, direction: number, reversals: number, { step, upRatio, scale }: Settings): number {
  const steps = [step].flat();
  const change = steps[Math.min(reversals, steps.length - 1)] * (direction > 0 ? upRatio : -1);
  if (scale === "log") return Number((level * 10 ** change).toPrecision(14));
  // Rounded against the step, so that 0.3 less three steps of 0.1 is 0 and equal levels pool in the data.
  return Number((level + change).toFixed(clamp(10 - Math.floor(Math.log10(Math.abs(change))), 0, 100))) + 0;
}

/** A transformed, and optionally weighted, up-down staircase. */
export function createStaircase(given: StaircaseSettings): Staircase {
  const settings = readSettings(given);
  const trials: StaircaseTrial[] = [];
  const reversals: number[] = [];
  // `run` counts like responses since the last step; `lastBlocked` is the reversal count when the range last cut one.
  let [level, heading, run, lastBlocked] = [settings.start, 0, 0, -1];
  return {
    next: () => level,
    record(correct) {
      const response = yesOrNo(correct);
      run = trials.at(-1)?.response === response ? run + 1 : 1;
      trials.push({ level, response });
      if (run < (response ? settings.down : settings.up)) return;
      const direction = response ? -1 : 1;
      if (direction === -heading) reversals.push(level);
      [heading, run] = [direction, 0];
      const wanted = stepFrom(level, direction, reversals.length, settings);
      level = settings.range ? clamp(wanted, ...settings.range) : wanted;
      if (level !== wanted) lastBlocked = reversals.length;
    },
    get trialCount() {
      return trials.length;
    },
    get finished() {
      return reversals.length >= settings.reversals || trials.length >= settings.trials;
    },
    result: () => summarise(settings, reversals, lastBlocked),
    toJSON: () => structuredClone({ procedure: "staircase", version: STATE_VERSION, settings, trials }),
  };
}

/** Carries on from `JSON.stringify(staircase)`. */
export function resumeStaircase(saved: StaircaseState | string): Staircase {
  const { settings, trials } = openState(saved, "staircase");
  const staircase = createStaircase(settings);
  for (const [index, { level, response }] of trials.entries()) {
    if (!(Math.abs(level - staircase.next()) <= 1e-9 * Math.abs(level))) {
      throw new InputError(`Saved state: trial ${index + 1} has level ${level}, which its settings do not lead to.`);
    }
    staircase.record(response);
  }
  return staircase;
}
