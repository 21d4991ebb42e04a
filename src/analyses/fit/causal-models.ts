/** The built-in observers, set up for one experiment: its buttons, its lapses and the size of its stimuli. */
import { extent } from "d3-array";
import { stemOf } from "../../model/design.ts";
import type { Observer } from "../../model/observer.ts";
import type { Parameter, Range } from "../../model/parameter.ts";
import type { Trials } from "../../model/trials.ts";
import { type CausalStrategy, causalObserver, PLAIN_CUES } from "../../observers/causal.ts";
import { InputError } from "../../support/errors.ts";
import { namesIn, termOf } from "./design.ts";
import { type Study, tasksOf } from "./study.ts";

export interface CausalSetting {
  buttons?: number[];
  lapseButtons?: number[];
  lapseRange?: Range;
  /** The lowest and highest stimulus. */
  stimuli: Range;
  unit?: string;
}

const MOST_BUTTONS_INFERRED = 30;

const rounded = (value: number): number => Number(value.toPrecision(2));

/** Ranges in proportion to the stimuli, so that metres fit as degrees do. */
function declarations({ stimuli: [from, to], unit }: CausalSetting): Record<string, Partial<Parameter>> {
  const span = to - from;
  const middle = (from + to) / 2;
  const times = (low: number, high: number): Range => [rounded(low * span), rounded(high * span)];
  const spread = (range: Range, plausible: Range): Parameter => ({ range, plausible, scale: "log", unit });
  const sigma = spread(times(0.002, 3), times(0.03, 0.3));
  const bias = { range: times(-1, 1), plausible: times(-0.1, 0.1), unit };
  const eccentricity = { range: [0, rounded(40 / span)], plausible: [0, rounded(4 / span)] } as const;
  return {
    sigma1: sigma,
    sigma2: sigma,
    priorMean: { range: [from - span, to + span], plausible: [middle - span / 4, middle + span / 4], unit },
    priorSd: spread(times(0.01, 10), times(0.1, 1)),
    kappa: spread(times(0.005, 5), times(0.1, 0.7)),
    motorSd: spread(times(0.005, 1), times(0.015, 0.1)),
    bias1: bias,
    bias2: bias,
    eccentricity1: eccentricity,
    eccentricity2: eccentricity,
  };
}

export function causalModel(strategy: CausalStrategy, setting: CausalSetting): Observer {
  const observer = causalObserver(strategy, setting);
  const scaled = declarations(setting);
  const parameters = Object.entries(observer.parameters).map(([name, declared]) => [
    name,
    name in scaled ? { ...declared, typical: undefined, ...scaled[name] } : declared,
  ]);
  return { ...observer, parameters: Object.fromEntries(parameters) };
}

/** What the study leaves open is taken from the conditions of all subjects. */
export function causalSetting(study: Study, conditions: Trials): CausalSetting {
  const responsesIn = (task: string): number[] =>
    conditions.flatMap(({ stimulus, responses }) => (stimulus.task === task ? responses : []));
  const { lapseButtons, unit } = study;
  const pressed = study.buttons ?? responsesIn("buttons").filter((button) => !lapseButtons?.includes(button));
  const buttons = [...new Set(pressed)].sort((a, b) => a - b);
  if (buttons.some((button) => lapseButtons?.includes(button))) {
    throw new InputError('A button is among both "buttons" and "lapseButtons". List it once.');
  }
  if (buttons.length === 1) throw new InputError(`Every response is ${buttons[0]}. List the buttons with --buttons.`);
  if (!study.buttons && buttons.length > MOST_BUTTONS_INFERRED) {
    const found = `There are ${buttons.length} different responses, too many to take for buttons.`;
    throw new InputError(`${found} Use --task continuous, or list the buttons with --buttons.`);
  }
  const [least = 0, most = 0] = study.lapseRange ?? extent(responsesIn("continuous"));
  const [from = 0, to = 0] = extent(conditions.flatMap(({ stimulus }) => [Number(stimulus.s1), Number(stimulus.s2)]));
  if (from === to) throw new InputError(`Every stimulus is ${from}, so there is nothing to fit. Check --cues.`);
  return {
    buttons: buttons.length > 0 ? buttons : undefined,
    lapseButtons,
    lapseRange: least < most ? [least, most] : [from, to],
    stimuli: [from, to],
    unit,
  };
}

/** The parameters that stay fixed unless the study mentions them. */
export function heldByDefault(study: Study): Record<string, number> {
  const kinds = tasksOf(study).map(({ kind }) => kind);
  // Left and right of 0 cannot tell the prior's mean from its width, and make 0 the natural centre.
  const centred = kinds.includes("leftRight") && !kinds.includes("buttons") && !kinds.includes("continuous");
  return centred ? { ...PLAIN_CUES, priorMean: 0 } : PLAIN_CUES;
}

const DOMAINS: [names: RegExp, words: string, holds: (value: number) => boolean][] = [
  [/^(sigma\d|priorSd|motorSd|gain\d)$/, "above 0", (value) => value > 0],
  [/^(kappa|eccentricity\d)$/, "0 or more", (value) => value >= 0],
  [/^(pCommon|lapse)$/, "from 0 to 1", (value) => value >= 0 && value <= 1],
];

/** Refuses fixed values and bounds at which a parameter has no meaning. */
export function checkDomains(study: Study, observer: Observer): void {
  for (const name of Object.keys(observer.parameters)) {
    const [, words, holds] = DOMAINS.find(([names]) => names.test(name)) ?? [];
    const term = termOf(study, name);
    const given = Object.entries(study.parameters ?? {}).filter(([key]) => namesIn(term, name).includes(stemOf(key)));
    for (const [key, value] of typeof term === "number" ? [[name, term] as const] : given) {
      const stray = [typeof value === "number" ? value : (value.range ?? [])].flat().find((x) => holds && !holds(x));
      if (stray !== undefined) throw new InputError(`Parameter "${key}" cannot be ${stray}. Keep it ${words}.`);
    }
  }
}
