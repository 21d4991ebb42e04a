import { conflictStimuli } from "../../inference/combination/rehearse.ts";
import { conflictDesign } from "../../inference/planning/cohort.ts";
import { linspace } from "../../numeric/elementary.ts";
import { InputError } from "../../support/errors.ts";
import { USUAL } from "../plan/options.ts";
import type { Family } from "./family.ts";
import { gridLayout, type Layout, tidy } from "./grid.ts";
import type { SimulationOptions } from "./options.ts";

const USUAL_TRIALS = 180;
const USUAL_REPEATS = 20;
const CAUSAL_GRIDS = { buttons: "1,2,3,4", other: "-20:20:5" };

function cueRuleLayout(options: SimulationOptions, medians: ReadonlyMap<string, number>): Layout {
  const { trials = USUAL_TRIALS, levels = USUAL.levels, reach = USUAL.reach } = options;
  const conflict = Number(options.conflict ?? USUAL.conflict);
  if (!(conflict >= 0 && Number.isFinite(conflict))) {
    throw new InputError(`--conflict cannot be "${options.conflict}". Give its size in mean sigmas, such as 1.`);
  }
  const columns = options.cues ?? [];
  const sigmas = columns.map((_, cue) => medians.get(`sigma${cue + 1}`) ?? 1);
  const stimuli = conflictStimuli(conflictDesign(sigmas, { trials, levels, reach, conflict })).flat();
  return { columns, stimuli: stimuli.map(({ values, count }) => ({ values: values.map(tidy), count })) };
}

function curveLayout(options: SimulationOptions, medians: ReadonlyMap<string, number>): Layout {
  const { trials = USUAL_TRIALS, levels = USUAL.levels, reach = USUAL.reach, level = "level" } = options;
  const [pse = 0, sigma = 1] = [medians.get("pse"), medians.get("sigma")];
  const design = { cues: [level], levels: linspace(-reach * sigma, reach * sigma, levels), conflicts: [], trials };
  // A Weibull's levels must stay above zero, so they are even on a log axis.
  const place = (offset: number): number =>
    options.sigmoid === "weibull" ? pse * Math.exp(offset / pse) : pse + offset;
  const [stimuli] = conflictStimuli(design);
  return {
    columns: [level],
    stimuli: stimuli.map(({ values, count }) => ({ values: [tidy(place(values[0]))], count })),
  };
}

/** The design that the flags give. */
export function layoutOf(family: Family, options: SimulationOptions, medians: ReadonlyMap<string, number>): Layout {
  const { grid, repeats = USUAL_REPEATS, cues, task, buttons } = options;
  if (grid.length > 0) return gridLayout(grid, repeats);
  if (family === "cue rule") return cueRuleLayout(options, medians);
  if (family === "psychometric") return curveLayout(options, medians);
  if (family === "own" || !cues) {
    throw new InputError(
      "Give the design: a trial file to copy, or the values of each stimulus as in --grid level=-2:2:9.",
    );
  }
  const values = buttons?.join() ?? CAUSAL_GRIDS[task === "buttons" ? task : "other"];
  return gridLayout(
    cues.map((cue) => `${cue}=${values}${task === "unity" ? "" : ",none"}`),
    repeats,
  );
}
