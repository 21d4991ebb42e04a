import { greatest, groups, mean } from "d3-array";
import {
  type Confusion,
  confusionOf,
  correlationOf,
  errorOf,
  scoreRecovery,
  sharesOfWin,
} from "../../inference/planning/recovery.ts";
import { formatCount } from "../../support/format.ts";
import type { Warning } from "../../support/result.ts";
import type { Criterion, ParameterRecovery, SubjectRecovery } from "./result.ts";
import type { RecoveryOutput } from "./task.ts";

export function confusionBy(criterion: Criterion, fits: SubjectRecovery[], models: string[]): Confusion {
  const summed = (subjects: SubjectRecovery[], rival: number): number | null =>
    subjects.reduce<number | null>((total, fit) => {
      const score = fit[criterion][rival];
      return total === null || score === null ? null : total + score;
    }, 0);
  return confusionOf(
    models.map((model) =>
      groups(
        fits.filter((fit) => fit.model === model),
        ({ run }) => run,
      ).map(([, subjects]) => sharesOfWin(models.map((_, rival) => summed(subjects, rival)))),
    ),
  );
}

/** How well each parameter of the model that made these outputs comes back. */
export function parametersOf(outputs: RecoveryOutput[], withIntervals: boolean): ParameterRecovery[] {
  const scales: RecoveryOutput["scales"] = Object.assign({}, ...outputs.map((output) => output.scales));
  const names = Object.keys(scales);
  const having = (...wanted: string[]): RecoveryOutput[] =>
    outputs.filter(({ fit }) => wanted.every((name) => (fit.parameters[name]?.fitted.estimate ?? null) !== null));
  const errorsOf = (name: string, among: RecoveryOutput[]): number[] =>
    among.map(({ fit }) => errorOf(fit.parameters[name], { scale: scales[name] }));
  return names.map((name) => {
    const own = having(name);
    const trades = names
      .filter((other) => other !== name)
      .map((other) => ({
        parameter: other,
        correlation: correlationOf(errorsOf(name, having(name, other)), errorsOf(other, having(name, other))),
      }))
      .filter(({ correlation }) => correlation.estimate !== null);
    return {
      ...{ model: outputs[0].fit.model, parameter: name, scale: scales[name], fits: own.length },
      ...scoreRecovery(
        own.map(({ fit }) => fit.parameters[name]),
        { scale: scales[name] },
        withIntervals,
      ),
      atBound: mean(own, ({ atBound }) => Number(atBound.includes(name))) ?? 0,
      tradesWith: greatest(trades, ({ correlation }) => Math.abs(correlation.estimate ?? 0)),
    };
  });
}

export function failureWarnings(outputs: RecoveryOutput[]): Warning[] {
  return groups(
    outputs.flatMap(({ failures }) => failures),
    ({ model }) => model,
  ).map(([model, failures]) => ({
    code: "fit-failed",
    message: `The model ${model} failed on ${failures.length} of ${formatCount(outputs.length, "subject")}, and counts as beaten there. The first: ${failures[0].message}.`,
  }));
}

export function correlationWarnings(parameters: ParameterRecovery[]): Warning[] {
  const names = new Set(
    parameters.filter(({ correlation }) => correlation.estimate === null).map(({ parameter }) => parameter),
  );
  const message = `There is no correlation for ${[...names].join(", ")}: there are under three fits, or the true values or the estimates are all alike. Give true values a spread with --vary.`;
  return names.size > 0 ? [{ code: "no-correlation", message }] : [];
}
