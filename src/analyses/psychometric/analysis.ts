import { groups, sum } from "d3-array";
import type { Observations } from "../../inference/psychometric/counts.ts";
import { differenceOf, type PairedDraws } from "../../inference/psychometric/differences.ts";
import { comparables, describeSet } from "../../inference/psychometric/fit.ts";
import { modelOf } from "../../inference/psychometric/model.ts";
import type { PsychometricOptions } from "../../inference/psychometric/options.ts";
import { sketchOf } from "../../inference/psychometric/sketch.ts";
import type { Random } from "../../numeric/random.ts";
import { formatGroup } from "../../support/format.ts";
import type { Warning } from "../../support/result.ts";
import { defineAnalysis } from "../analysis.ts";
import { loadTable } from "../trial-options.ts";
import { listPlaces } from "../warnings.ts";
import { meanDifferences } from "./across-subjects.ts";
import { fittingOptions, psychometricOptions } from "./options.ts";
import { presentFits } from "./present.ts";
import { MOST_VALUES_COMPARED, readFunctions } from "./read.ts";
import type { Group, GroupDifference, GroupFit, PsychometricBody } from "./result.ts";

/** Functions that share a lapse rate, or one function. */
interface SetInput {
  members: { index: number; group: Group; data: Observations }[];
  options: PsychometricOptions;
  compared: boolean;
}

interface Output {
  index: number;
  fit: GroupFit;
  draws?: PairedDraws;
}

/** Below this many functions, each thread would spend longer starting and warming up than fitting. */
const LIGHT_FUNCTIONS = { bayes: 150, ml: 40 };

function fitMembers({ members, options, compared }: SetInput, random: Random): Output[] {
  const sets = members.map(({ data }) => data);
  const described = describeSet(sets, modelOf(options), random);
  const paired = compared ? comparables(described, random) : [];
  return described.map(({ summary, fitted, curve }, c) => ({
    index: members[c].index,
    fit: { group: members[c].group, ...summary, plot: fitted ? sketchOf(fitted, curve) : null },
    draws: paired[c]?.draws,
  }));
}

/** The functions that differ in `column` alone, pair by pair. */
function compare(outputs: readonly Output[], column: string): GroupDifference[] {
  const others = ({ fit }: Output): Group =>
    Object.fromEntries(Object.entries(fit.group).filter(([k]) => k !== column));
  return groups(outputs, (output) => JSON.stringify(others(output))).flatMap(([, family]) =>
    family.slice(0, family.length > MOST_VALUES_COMPARED ? 1 : undefined).flatMap((first, i) =>
      family.slice(i + 1).map((second) => ({
        group: others(first),
        column,
        first: first.fit.group[column],
        second: second.fit.group[column],
        ...differenceOf({ summary: first.fit, draws: first.draws }, { summary: second.fit, draws: second.draws }),
      })),
    ),
  );
}

/** One line for each kind of warning, which names the functions that have it. */
function gatherWarnings(fits: readonly GroupFit[]): Warning[] {
  const placed = fits.flatMap(({ group, warnings }) =>
    warnings.map((each) => ({ ...each, place: formatGroup(group) })),
  );
  return groups(placed, ({ code }) => code).map(([code, [{ place, message }, ...rest]]) => {
    const others = rest.map((each) => each.place);
    const likewise = place && rest.length > 0 ? ` Likewise: ${listPlaces(others, 7)}.` : "";
    return { code, message: `${place && `${place}: `}${message}${likewise}` };
  });
}

/** Psychometric functions, from trial files to estimates, differences and figures. */
export const analysis = defineAnalysis({
  name: "psychometric",
  options: psychometricOptions,
  positionals: ["files"],
  examples: [
    "cuekit psychometric trials.csv --level heading --response right --by subject,cue --share-lapse subject --out report",
    "cuekit psychometric counts.csv --level contrast --response correct --total trials --sigmoid weibull --asymptotes 2afc",
  ],
  async prepare(given, host) {
    const options = fittingOptions(given);
    const model = modelOf(options);
    const { functions, sharing, ...shared } = readFunctions(await loadTable(given, host), given, model);
    const sets = groups(
      functions.map((each, index) => ({ ...each, index })),
      ({ group }) => JSON.stringify(sharing ? sharing.map((column) => group[column]) : Object.values(group)),
    );
    const work = sum(functions, ({ data }) => (sharing ? 3 : 1) * (1 + Math.min(data.blocks.x.length, 500) / 30));
    return {
      tasks: sets.map(([key, members]) => ({ key, input: { members, options, compared: Boolean(shared.compared) } })),
      shared,
      light: sets.length === 1 || work < LIGHT_FUNCTIONS[given.method],
    };
  },
  runTask: (input: SetInput, { random }) => fitMembers(input, random),
  combine(sets, { design, compared, subject, warnings }): PsychometricBody {
    const outputs = sets.flat().sort((a, b) => a.index - b.index);
    const fits = outputs.map(({ fit }) => fit);
    const differences = compared === undefined ? [] : compare(outputs, compared);
    const means = subject === undefined ? [] : meanDifferences(differences, subject);
    return { design, fits, differences, meanDifferences: means, warnings: [...gatherWarnings(fits), ...warnings] };
  },
  present: presentFits,
});
