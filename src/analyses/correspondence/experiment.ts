import { createRandom, type Random } from "../../numeric/random.ts";
import { proportionEstimate } from "../../numeric/statistics.ts";
import type { CorrespondenceStimulus } from "../../observers/correspondence.ts";
import { stimulusKey } from "../../observers/correspondence.ts";
import { InputError } from "../../support/errors.ts";
import { formatCount } from "../../support/format.ts";
import { distinct } from "../../support/lists.ts";
import { type Estimate, estimateOf, type Warning } from "../../support/result.ts";
import {
  type CorrespondenceTrials,
  checkDisplacements,
  type DecisionRule,
  isOnGrid,
  runCorrespondenceTrials,
} from "../../vision/experiment.ts";
import { createCorrespondenceModel } from "../../vision/model.ts";
import { type Pattern, type PatternName, resolvePattern, wrapsRound } from "../../vision/patterns.ts";
import { type CorrespondenceSettings, gridReach, SYSTEMS, type VisualSystem } from "../../vision/settings.ts";
import { type ImagePair, makeStimulusPair } from "../../vision/stimulus.ts";
import type { Attachment, Job } from "../analysis.ts";
import { imageAttachments } from "./images.ts";
import { type Options, settingsFor, shapeFor } from "./options.ts";
import { trialTable } from "./trial-table.ts";

export interface TrialBlock {
  mode: "experiment";
  settings: CorrespondenceSettings;
  pattern: Pattern;
  correlation: number;
  displacement: number;
  rule: DecisionRule;
  count: number;
}

export interface ScoredCondition extends CorrespondenceStimulus {
  trials: number;
  correct: number;
  percentCorrect: Estimate;
}

export interface ExperimentBody {
  mode: "experiment";
  settings: CorrespondenceSettings[];
  conditions: ScoredCondition[];
  /** The stimulus whose stages are drawn and whose images are exported. */
  example: Omit<CorrespondenceStimulus, "system">;
  warnings: Warning[];
  attachments: Attachment[];
}

interface ExperimentDesign {
  systems: VisualSystem[];
  patterns: PatternName[];
  correlations: number[];
  displacements: number[];
  trials: number;
}

const BLOCK = 100;
const MOST_TRIALS = 2_000_000;

function designOf(options: Options): ExperimentDesign {
  return {
    systems: distinct(options.system ?? SYSTEMS),
    patterns: distinct(options.pattern ?? ["narrow-1d", "broad-1d", "broad-2d"]),
    correlations: distinct(options.correlation ?? [1, -1]),
    displacements: distinct(options.displacements ?? [4, 8, 12, 16, 20, 24]),
    trials: options.trials ?? 200,
  };
}

function conditionsOf({
  systems,
  patterns,
  correlations,
  displacements,
  trials,
}: ExperimentDesign): CorrespondenceStimulus[] {
  if (trials === 0) return [];
  return systems.flatMap((system) =>
    patterns.flatMap((pattern) =>
      correlations.flatMap((correlation) =>
        displacements.map((displacement) => ({ system, pattern, correlation, displacement })),
      ),
    ),
  );
}

/** The most telling stimulus in the design: broad-band 2-D noise, inverted and displaced by 8 px, where it has those. */
function exampleOf({ patterns, correlations, displacements }: ExperimentDesign): ExperimentBody["example"] {
  const prefer = <Value>(values: Value[], wanted: Value): Value => (values.includes(wanted) ? wanted : values[0]);
  return {
    pattern: prefer(patterns, "broad-2d"),
    correlation: prefer(correlations, -1),
    displacement: prefer(displacements, 8),
  };
}

/** The example is remade from the seed wherever it is needed, which keeps its pixels out of the result. */
export function exampleImages(options: Options, { noise, size }: CorrespondenceSettings, seed: number): ImagePair {
  const design = designOf(options);
  const stimulus = { ...shapeFor(options, design.patterns), ...exampleOf(design), noise, size };
  return makeStimulusPair(stimulus, createRandom(seed, "example"));
}

export function prepareExperiment(options: Options): Job<TrialBlock, undefined>["tasks"] {
  const design = designOf(options);
  const shape = shapeFor(options, design.patterns);
  const conditions = conditionsOf(design);
  if (conditions.length * design.trials > MOST_TRIALS) {
    throw new InputError(
      `The design has ${formatCount(conditions.length * design.trials, "trial")}, and one run takes at most ` +
        `${formatCount(MOST_TRIALS, "trial")}. Lower --trials, or run fewer conditions at a time.`,
    );
  }
  if (design.trials === 0 && options.trialTable)
    throw new InputError("--trial-table needs some trials. Raise --trials.");
  if (design.trials > 0)
    checkDisplacements(design.displacements, settingsFor(options, design.systems[0]), options.observer);
  if (design.trials > 0 && design.displacements.some((shift) => shift < 0))
    throw new InputError("Each trial shows both +d and -d, so give --displacements without a minus sign.");
  return conditions.flatMap((condition) => {
    const { system, correlation, displacement } = condition;
    const settings = settingsFor(options, system);
    const block = {
      settings,
      pattern: resolvePattern(condition.pattern, shape),
      correlation,
      displacement,
      rule: options.observer,
    };
    return Array.from({ length: Math.ceil(design.trials / BLOCK) }, (_, index) => ({
      key: `${stimulusKey(condition)} ${index}`,
      input: { mode: "experiment" as const, ...block, count: Math.min(BLOCK, design.trials - index * BLOCK) },
    }));
  });
}

export function runBlock(block: TrialBlock, random: Random): CorrespondenceTrials {
  return runCorrespondenceTrials(createCorrespondenceModel(block.settings), block, block.count, random, block.rule);
}

export function percentEstimate(correct: number, trials: number): Estimate {
  const { lower, upper } = proportionEstimate(correct, trials);
  return estimateOf((100 * correct) / trials, 100 * (lower ?? Number.NaN), 100 * (upper ?? Number.NaN));
}

function experimentWarnings(options: Options, design: ExperimentDesign, settings: CorrespondenceSettings): Warning[] {
  const shape = shapeFor(options, design.patterns);
  const open = design.patterns.filter((pattern) => !wrapsRound(resolvePattern(pattern, shape), settings.size));
  const warnings = open.map((pattern) => ({
    code: "pattern-does-not-wrap",
    message:
      `The ${pattern} pattern does not join up at the edges of the ${settings.size} px retina. The images are exact, ` +
      "but the model's coarse fields wrap round and see the edge as a feature that stays still.",
  }));
  const { displacement } = exampleOf(design);
  if (!isOnGrid(displacement, settings) || Math.abs(displacement) > gridReach(settings)) {
    warnings.push({
      code: "example-off-grid",
      message: `The example's displacement of ${displacement} px is off the grid of sites, so the Bayesian model's stages show no true match. Its images are exact.`,
    });
  }
  return warnings;
}

export function combineExperiment(outputs: CorrespondenceTrials[], options: Options, seed: number): ExperimentBody {
  const design = designOf(options);
  const { trials } = design;
  const settings = design.systems.map((system) => settingsFor(options, system));
  const perCondition = Math.ceil(trials / BLOCK);
  const blocksOf = (index: number): CorrespondenceTrials[] =>
    outputs.slice(index * perCondition, (index + 1) * perCondition);
  const conditions = conditionsOf(design).map((condition, index) => {
    const correct = blocksOf(index)
      .flatMap((block) => block.correct)
      .filter(Boolean).length;
    return { ...condition, trials, correct, percentCorrect: percentEstimate(correct, trials) };
  });
  const attachments = imageAttachments(exampleImages(options, settings[0], seed));
  if (trials > 0) {
    attachments.push({ name: "simulated-trials.csv", option: "trialTable", content: trialTable(conditions, blocksOf) });
  }
  const warnings = experimentWarnings(options, design, settings[0]);
  return { mode: "experiment", settings, conditions, example: exampleOf(design), warnings, attachments };
}
