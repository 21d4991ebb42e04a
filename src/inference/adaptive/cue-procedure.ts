import * as z from "zod";
import { createRandom } from "../../numeric/random.ts";
import { InputError } from "../../support/errors.ts";
import { BOTH, drawCondition, drawPlacement } from "./cue-choice.ts";
import { createCueCurve } from "./cue-curve.ts";
import { axisOf, checked, openState, type SavedState, STATE_VERSION, yesOrNo } from "./state.ts";

export interface CueProcedureSettings {
  /** The two cues' names, which become columns of the data. */
  cues: readonly [string, string];
  /** Values that the judged stimulus may take. Centre them on the standard and reach about 3 single-cue sigmas. */
  levels: readonly number[];
  /** The first cue's value less the second's, on trials with both. Each cue moves by half of it. */
  conflicts: readonly number[];
  /** Sets the order of trials; give each participant their own. 1 by default. */
  seed?: number;
}

/** Each cue's value in the judged stimulus, by name; null where the cue is absent. */
export type CueValues = Record<string, number | null>;

export interface CueTrial {
  values: CueValues;
  /** 1 if the judged stimulus seemed greater. */
  response: number;
}

export type CueProcedureState = SavedState<"cue-weights", CueProcedureSettings, CueTrial>;

export interface CueProcedure {
  /** It stays the same until a response is recorded. */
  next(): CueValues;
  /** Takes in whether the judged stimulus seemed greater. The values are those really shown. */
  record(values: CueValues, greater: boolean | number): void;
  readonly trialCount: number;
  toJSON(): CueProcedureState;
}

const PLACE = "Cue procedure";
const LEAST_LEVELS = 7;
const MOST_VALUES = 1000;

const settingsSchema = z.strictObject({
  cues: z.tuple([z.string().min(1), z.string().min(1)]).refine(([a, b]) => a !== b, "the two names must differ"),
  levels: z
    .array(z.number())
    .max(MOST_VALUES)
    .refine((levels) => new Set(levels).size >= LEAST_LEVELS, `list at least ${LEAST_LEVELS}; about 25 work well`),
  conflicts: axisOf(z.number(), "a weight is the slope of the PSE against the conflict").max(MOST_VALUES),
  seed: z.int().default(1),
});
type Settings = z.output<typeof settingsSchema>;

function readSettings(given: CueProcedureSettings): Settings {
  const settings = checked(settingsSchema, given, PLACE);
  const { levels, conflicts } = settings;
  const span = Math.max(...levels) - Math.min(...levels);
  const largest = Math.max(...conflicts.map(Math.abs));
  if (largest > span || largest < span / 100) {
    throw new InputError(
      `${PLACE}: the largest conflict is ${largest}, but the levels span ${span}. Keep it between 1% and 100% of that span, in the same units.`,
    );
  }
  return settings;
}

/** Drops the rounding error of adding half a conflict, which would clutter the data file. */
const tidy = (value: number): number => Number(value.toPrecision(14));

/** Picks, trial by trial, the condition, level and conflict that say most about the observed and predicted weights. */
export function createCueProcedure(given: CueProcedureSettings): CueProcedure {
  const settings = readSettings(given);
  const { cues, levels, conflicts, seed } = settings;
  const curves = ([1, 1, 2] as const).map((shown) => createCueCurve(levels, shown));
  const valuesSchema = z.strictObject(Object.fromEntries(cues.map((cue) => [cue, z.number().nullable()])));
  const counts = [0, 0, 0];
  const trials: CueTrial[] = [];
  return {
    next() {
      const random = createRandom(seed, "cue-procedure", trials.length);
      const beliefs = curves.map((curve) => curve.belief());
      const condition = drawCondition(beliefs, counts, conflicts, random);
      const { level, conflict } = drawPlacement(condition, beliefs[condition], settings, random);
      return {
        [cues[0]]: condition === 1 ? null : tidy(level + conflict / 2),
        [cues[1]]: condition === 0 ? null : tidy(level - conflict / 2),
      };
    },
    record(shown, greater) {
      const values = checked(valuesSchema, shown, `${PLACE}, values shown`);
      const response = yesOrNo(greater);
      const present = cues.map((cue) => values[cue]).filter((value) => value !== null);
      if (present.length === 0) throw new InputError(`${PLACE}: both cues are null. A trial must show at least one.`);
      const condition = present.length === 2 ? BOTH : cues.findIndex((cue) => values[cue] !== null);
      const [first, second = first] = present;
      const placement = { level: (first + second) / 2, conflict: first - second };
      curves[condition].record(placement, response);
      counts[condition]++;
      trials.push({ values, response });
    },
    get trialCount() {
      return trials.length;
    },
    toJSON: () => structuredClone({ procedure: "cue-weights", version: STATE_VERSION, settings, trials }),
  };
}

/** Carries on from `JSON.stringify(procedure)`. */
export function resumeCueProcedure(saved: CueProcedureState | string): CueProcedure {
  const { settings, trials } = openState(saved, "cue-weights");
  const procedure = createCueProcedure(settings);
  for (const { values, response } of trials) procedure.record(values, response);
  return procedure;
}
