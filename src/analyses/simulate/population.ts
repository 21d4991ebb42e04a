/** Where each simulated subject's parameters come from. */
import type { Likelihood } from "../../inference/likelihood.ts";
import { drawValue, type Variation } from "../../inference/planning/variation.ts";
import { stemOf } from "../../model/design.ts";
import { type Parameter, typicalValue } from "../../model/parameter.ts";
import type { Random } from "../../numeric/random.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import { formatNumber } from "../../support/format.ts";
import type { FitResult } from "../fit/result.ts";
import { splitAssignment } from "../options.ts";
import { USUAL } from "../plan/options.ts";
import type { SimulationOptions } from "./options.ts";

/** Plain data. Keys are free parameters; `sigma` stands for `sigma[low]` too. */
export interface Population {
  medians: Map<string, number>;
  sds: Map<string, number>;
  /** In place of the observer's own typical values. */
  typical: Map<string, number>;
  /** The SD of the log of any parameter on a log scale that `sds` leaves out. */
  spread: number;
  /** What a parameter without a median does: take its typical value, or cover its plausible range. */
  otherwise: "typical" | "plausible";
}

export function numbersOf(assignments: readonly string[], flag: string): [string, number][] {
  return assignments.map(splitAssignment).map(([name, text]) => {
    if (text !== "" && Number.isFinite(Number(text))) return [name, Number(text)];
    throw new InputError(`${flag} ${name}: "${text}" is not a number. Write it as in ${flag} ${name}=0.5.`);
  });
}

export function populationOf(
  options: SimulationOptions,
  otherwise: Population["otherwise"],
  typical: Population["typical"],
): Population {
  const { sigmas = [], lapse, fitted, spread = fitted ? 0 : USUAL.spread } = options;
  const medians = new Map(sigmas.map((sigma, cue) => [`sigma${cue + 1}`, sigma]));
  if (lapse !== undefined) medians.set("lapse", lapse);
  for (const [name, value] of numbersOf(options.set, "--set")) medians.set(name, value);
  const sds = new Map(numbersOf(options.vary, "--vary"));
  for (const [name, sd] of sds) if (sd < 0) throw new InputError(`--vary ${name} cannot be ${sd}. An SD is 0 or more.`);
  return { medians, sds, typical, spread, otherwise };
}

export const lookUp = (values: ReadonlyMap<string, number>, name: string): number | undefined =>
  values.get(name) ?? values.get(stemOf(name));

export function variationOf(population: Population, name: string, parameter: Parameter, fitted?: number): Variation {
  const sd = lookUp(population.sds, name);
  const typical =
    population.otherwise === "typical" || sd !== undefined
      ? (lookUp(population.typical, name) ?? typicalValue(parameter))
      : undefined;
  return {
    median: lookUp(population.medians, name) ?? fitted ?? typical,
    sd: sd ?? (parameter.scale === "log" ? population.spread : 0),
  };
}

/** The free parameters of one subject who sees these conditions. */
export function drawParameters(
  { names, parameters }: Likelihood,
  population: Population,
  fitted: ReadonlyMap<string, number> | undefined,
  random: Random,
): number[] {
  return names.map((name, i) =>
    drawValue(parameters[i], variationOf(population, name, parameters[i], fitted?.get(name)), random),
  );
}

/** Refuses a setting that no model would use, or one outside its parameter's range. */
export function checkPopulation({ medians, sds }: Population, models: Likelihood[]): void {
  const free = models.flatMap(({ names, parameters }) =>
    names.map((name, i) => ({ name, range: parameters[i].range })),
  );
  for (const key of [...medians.keys(), ...sds.keys()]) {
    const meant = free.filter(({ name }) => name === key || stemOf(name) === key);
    if (meant.length === 0)
      throw unknownName(
        "free parameter",
        key,
        [...new Set(free.map(({ name }) => name))],
        "--set, --sigmas, --lapse or --vary",
      );
    const value = medians.get(key);
    const outside = meant.find(({ range }) => value !== undefined && (value < range[0] || value > range[1]));
    if (!outside) continue;
    const [lowest, highest] = outside.range.map((end) => formatNumber(end));
    throw new InputError(
      `${key} cannot be ${value}: its range is ${lowest} to ${highest}. Widen that with --range ${key}=LOWEST:HIGHEST, or use --fix ${key}=${value}.`,
    );
  }
}

/** By subject, the parameters that `cuekit fit` found or held fixed for one model. */
export function fittedValues(
  result: FitResult,
  model: string,
  names: readonly string[],
  file: string,
): Map<string, Map<string, number>> {
  const fits = result.fits.filter((fit) => fit.model === model && fit.logLikelihood !== null);
  if (fits.length === 0)
    throw unknownName("fit of the model", model, [...new Set(result.fits.map((fit) => fit.model))], file);
  const stray = fits.flatMap(({ parameters }) => Object.keys(parameters)).find((name) => !names.includes(name));
  if (stray !== undefined) {
    throw new InputError(
      `${file} fits "${stray}", but the model ${model} here does not. Give the --study, --free, --fix, --split and --tie of that fit.`,
    );
  }
  const valuesOf = ({ parameters }: FitResult["fits"][number]): [string, number][] =>
    Object.entries(parameters).flatMap(([name, { estimate }]) => (estimate === null ? [] : [[name, estimate]]));
  return new Map(fits.map((fit) => [fit.subject, new Map([...Object.entries(result.fixed), ...valuesOf(fit)])]));
}
