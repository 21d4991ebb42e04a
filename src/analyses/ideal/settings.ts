/** Reads `--set` and `--sweep`. */
import { fromUnit } from "../../model/parameter.ts";
import { linspace } from "../../numeric/elementary.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import { splitAssignment } from "../options.ts";
import type { IdealDemo, SettingValue } from "./demo.ts";

const DEFAULT_STEPS = 21;
const MOST_STEPS = 1000;

function knownKey({ name, settings, extras }: IdealDemo, key: string): string {
  const keys = Object.keys({ ...settings, ...extras });
  const known = keys.find((candidate) => candidate.toLowerCase() === key.toLowerCase());
  if (known) return known;
  throw unknownName("setting", key, keys, `Observer "${name}"`);
}

const toNumber = (text: string): number => (text.trim() === "" ? Number.NaN : Number(text));

function parseValue(key: string, text: string): SettingValue | null {
  if (Number.isFinite(toNumber(text))) return Number(text);
  try {
    const value = JSON.parse(text);
    return typeof value === "boolean" ? Number(value) : value;
  } catch {
    throw new InputError(
      `--set ${key} cannot be "${text}". Give a number such as 0.5, or a list as JSON, such as "[1,2]".`,
    );
  }
}

export function parseAssignments(demo: IdealDemo, assignments: readonly string[]): Record<string, SettingValue | null> {
  return Object.fromEntries(
    assignments.map(splitAssignment).map(([key, text]) => [knownKey(demo, key), parseValue(key, text)]),
  );
}

/** `KEY` for the setting's usual range, `KEY=FROM:TO`, `KEY=FROM:TO:COUNT`, or `KEY=1,2,5`. */
export function parseSweep(demo: IdealDemo, sweep: string): { key: string; points: number[] } {
  const [typed, text] = sweep.includes("=") ? splitAssignment(sweep) : [sweep.trim(), undefined];
  const key = knownKey(demo, typed);
  const setting = demo.settings[key];
  const tidy = (points: number[]): { key: string; points: number[] } => ({
    key,
    points: [...new Set(points.map((point) => (setting?.step ? Math.round(point) : Number(point.toPrecision(12)))))],
  });
  if (text === undefined && setting)
    return tidy(linspace(0, 1, DEFAULT_STEPS).map((place) => fromUnit(setting, place)));
  const numbers = (text ?? "").split(text?.includes(":") ? ":" : ",").map(toNumber);
  const [from, to, count = DEFAULT_STEPS] = numbers;
  if (numbers.every(Number.isFinite) && numbers.length <= MOST_STEPS) {
    if (!text?.includes(":")) return { key, points: numbers };
    if (numbers.length <= 3 && Number.isInteger(count) && count >= 2 && count <= MOST_STEPS)
      return tidy(linspace(from, to, count));
  }
  throw new InputError(
    `--sweep cannot be "${sweep}". Write ${key}=FROM:TO, ${key}=FROM:TO:COUNT or ${key}=1,2,5, with 2 to ${MOST_STEPS} values.`,
  );
}
