import type { Figure } from "../../figures/figure.ts";
import type { Parameter, Range } from "../../model/parameter.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";

/** A number with a slider. `range` is the slider's; other values are allowed within `limits`. */
export interface Setting extends Parameter {
  typical: number;
  description: string;
  /** Both ends are allowed. By default any number; on a log scale, any above 0. */
  limits?: Range;
  /** 1 for whole numbers. With the range [0, 1] that is a switch. */
  step?: 1;
  /** A constant of the model that is seldom changed. */
  advanced?: boolean;
}

/** An input with no slider and no default. When given, it replaces what the sliders would make. */
export interface Extra {
  kind: "number" | "list" | "matrix";
  description: string;
  unit?: string;
}

interface ExtraTypes {
  number: number;
  list: number[];
  matrix: number[][];
}

export type SettingValue = ExtraTypes[keyof ExtraTypes];
export type SettingValues = Readonly<Record<string, SettingValue | null | undefined>>;
export type Values = Record<string, number | number[] | null>;

export interface DemoOutcome {
  values: Values;
  warnings: Warning[];
}

/** A worked ideal observer, as `cuekit ideal` and the app show it. */
export interface IdealDemo {
  name: string;
  title: string;
  /** What to look for, in a few sentences. */
  notice: string;
  settings: Readonly<Record<string, Setting>>;
  extras: Readonly<Record<string, Extra>>;
  /** What each of the values means, with its unit. */
  outputs: Readonly<Record<string, string>>;
  /** The numbers alone. A setting that is left out takes its typical value. */
  solve(settings?: SettingValues, seed?: number): DemoOutcome;
  /** The numbers and the figures. */
  run(settings?: SettingValues, seed?: number): DemoOutcome & { figures: Figure[] };
}

type Resolved<Name extends string, Extras extends Record<string, Extra>> = Record<Name, number> & {
  [Key in keyof Extras]?: ExtraTypes[Extras[Key]["kind"]];
};

interface DemoDefinition<Name extends string, Extras extends Record<string, Extra>>
  extends Pick<IdealDemo, "name" | "title" | "notice" | "outputs"> {
  settings: Record<Name, Setting>;
  extras?: Extras;
  compute(
    settings: Resolved<Name, Extras>,
    context: { given: ReadonlySet<string>; seed: number },
  ): { values: Values; warnings?: Warning[]; figures(): Figure[] };
}

/** Beyond these sizes, squares and products of settings leave the range of a double or lose all their digits. */
const LARGEST = 1e9;
const SMALLEST = 1e-9;
const LONGEST_LIST = 100;

const isNumber = (value: unknown): value is number => typeof value === "number" && Math.abs(value) <= LARGEST;
const isListOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.length > 0 && value.length <= LONGEST_LIST && value.every(test);

const KINDS: Record<Extra["kind"], [test: (value: unknown) => boolean, wanted: string]> = {
  number: [isNumber, "a number within ±1e9"],
  list: [(value) => isListOf(value, isNumber), `a list of 1 to ${LONGEST_LIST} numbers, such as [1,2]`],
  matrix: [(value) => isListOf(value, (row) => isListOf(row, isNumber)), "a list of rows, such as [[4,1],[1,2]]"],
};

function settingFault({ limits, scale, step }: Setting, value: unknown): string | undefined {
  if (!isNumber(value)) return KINDS.number[1];
  if (step && !Number.isInteger(value)) return "a whole number";
  if (!limits) return scale === "log" && value < SMALLEST ? `above 0 (at least ${SMALLEST})` : undefined;
  if (value >= limits[0] && value <= limits[1]) return undefined;
  return Number.isFinite(limits[1]) ? `from ${limits[0]} to ${limits[1]}` : `${limits[0]} or more`;
}

/** Every setting with its value, checked. `null` means not given. */
function resolveSettings(
  { name, settings, extras }: Pick<IdealDemo, "name" | "settings" | "extras">,
  given: SettingValues,
): Record<string, SettingValue> {
  const resolved: Record<string, SettingValue> = {};
  for (const key in settings) resolved[key] = settings[key].typical;
  for (const [key, value] of Object.entries(given)) {
    const [isSetting, isExtra] = [Object.hasOwn(settings, key), Object.hasOwn(extras, key)];
    if (!isSetting && !isExtra)
      throw unknownName("setting", key, Object.keys({ ...settings, ...extras }), `Observer "${name}"`);
    if (value === null || value === undefined) continue;
    const [test, wanted] = KINDS[isExtra ? extras[key].kind : "number"];
    const fault = isSetting ? settingFault(settings[key], value) : !test(value) && wanted;
    if (fault) throw new InputError(`Setting "${key}" must be ${fault}, but is ${JSON.stringify(value)}.`);
    resolved[key] = value;
  }
  return resolved;
}

export function defineDemo<Name extends string, const Extras extends Record<string, Extra> = Record<never, Extra>>(
  definition: DemoDefinition<Name, Extras>,
): IdealDemo {
  const { compute, extras = {}, ...rest } = definition;
  const described = { ...rest, extras };
  const start = (values: SettingValues, seed: number): ReturnType<typeof compute> => {
    const given = new Set(Object.keys(values).filter((key) => values[key] !== null && values[key] !== undefined));
    return compute(resolveSettings(described, values) as Resolved<Name, Extras>, { given, seed });
  };
  return {
    ...described,
    solve(settings = {}, seed = 1) {
      const { values, warnings = [] } = start(settings, seed);
      return { values, warnings };
    },
    run(settings = {}, seed = 1) {
      const { values, warnings = [], figures } = start(settings, seed);
      return { values, warnings, figures: figures() };
    },
  };
}

/** A setting on a linear slider. */
export function linear(
  typical: number,
  range: Range,
  unit: string,
  description: string,
  more?: Partial<Setting>,
): Setting {
  return { typical, range, unit: unit || undefined, description, ...more };
}

/** A positive setting on a log slider. */
export function positive(
  typical: number,
  range: Range,
  unit: string,
  description: string,
  more?: Partial<Setting>,
): Setting {
  return linear(typical, range, unit, description, { scale: "log", ...more });
}

/** A setting that is 0 or 1. */
export function toggle(typical: 0 | 1, description: string): Setting {
  return { typical, range: [0, 1], limits: [0, 1], step: 1, description };
}

export const ADVANCED = { advanced: true } as const;
export const NOT_NEGATIVE: Range = [0, Number.POSITIVE_INFINITY];

/** Checks the lists `sds` and `measurements` against each other. */
export function checkSds(sds: readonly number[], measurements: readonly number[]): void {
  if (sds.length !== measurements.length) {
    throw new InputError(
      `There are ${measurements.length} measurements and ${sds.length} SDs. Set "measurements" and "sds" to lists of one length.`,
    );
  }
  const bad = sds.findIndex((sd) => sd < SMALLEST);
  if (bad >= 0) throw new InputError(`Setting "sds": the SD of cue ${bad + 1} must be above 0, but is ${sds[bad]}.`);
}
