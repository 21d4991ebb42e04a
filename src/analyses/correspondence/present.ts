import { groups, sum } from "d3-array";
import type { Finding, Presentation, ResultTable, Section } from "../../figures/presentation.ts";
import { formatCount, formatEstimate, formatGroup, formatNumber } from "../../support/format.ts";
import { formatSize } from "../../vision/image.ts";
import { createCorrespondenceModel, runCorrespondence } from "../../vision/model.ts";
import type { CorrespondenceSettings } from "../../vision/settings.ts";
import type { ImagePair } from "../../vision/stimulus.ts";
import { crossCorrelationFigures } from "./correlation-figures.ts";
import { type ExperimentBody, exampleImages, percentEstimate, type ScoredCondition } from "./experiment.ts";
import type { FitBody } from "./fit.ts";
import { type ImagesBody, retinaImages } from "./images.ts";
import type { Options } from "./options.ts";
import { polarityName, scoreFigure } from "./score-figure.ts";
import { correspondenceStageFigures } from "./stage-figures.ts";

const SCORE_COLUMNS = [
  ...["system", "pattern", "correlation"].map((name) => ({ name })),
  { name: "displacement", label: "displacement (px)" },
  { name: "trials" },
  { name: "percentCorrect", label: "percent correct" },
] as const;

const scoreCells = (condition: ScoredCondition): ResultTable["rows"][number] =>
  SCORE_COLUMNS.map(({ name }) => condition[name as keyof ScoredCondition]);

function stageSection(
  title: string,
  images: ImagePair,
  settings: CorrespondenceSettings,
  trueDisplacement?: number,
): Section {
  const model = createCorrespondenceModel(settings);
  const figures = [
    ...correspondenceStageFigures(runCorrespondence(images, model), { trueDisplacement }),
    ...crossCorrelationFigures(images, model, { trueDisplacement }),
  ];
  return { title, figures: figures.map((figure) => ({ ...figure, id: `${settings.system}-${figure.id}` })) };
}

/** `fitted` leaves out the noise and prior width, which are then only starting points. */
function describeModel(all: readonly CorrespondenceSettings[], fitted = false): string {
  const [{ size, periods, orientations, sites, spacing }] = all;
  const own = all.map(({ system, noise, priorWidth, priorHeight, floor }) => {
    const free = fitted ? "" : `noise ${formatNumber(noise)}, prior width ${formatNumber(priorWidth)} px, `;
    return `The ${system} system had ${free}prior height ${formatNumber(priorHeight)} and floor ${formatNumber(floor)}.`;
  });
  return (
    "We used a Bayesian correspondence model after Read (2002). Its architecture is hers; its likelihood, prior shape " +
    `and numerical settings are a reconstruction. It had a ${size} px retina, Gabor channels of periods ` +
    `${periods.map((period) => formatNumber(period)).join(", ")} px at ${formatCount(orientations, "orientation")}, and ` +
    `${sites} x ${sites} sites ${spacing} px apart. ${own.join(" ")}`
  );
}

/** For each pattern, system and polarity: the scores, their mean, and where it is reliably below chance. */
function scoreFindings(conditions: readonly ScoredCondition[]): Finding[] {
  const rows = groups(
    conditions,
    ({ system, pattern, correlation }) => `${system}, ${pattern}, ${polarityName(correlation)}`,
  );
  return rows.map(([heading, own]) => {
    const total = (key: "correct" | "trials"): number => sum(own, (condition) => condition[key]);
    const reversed = own
      .filter(({ percentCorrect }) => (percentCorrect.upper ?? 100) < 50)
      .map(({ displacement }) => displacement);
    const each = own.map(({ correct, trials }) => Math.round((100 * correct) / trials)).join(", ");
    const shifts = own.map(({ displacement }) => displacement).join(", ");
    const where = reversed.length > 0 ? `; reversed at ${reversed.join(", ")} px` : "";
    return {
      heading,
      text: `${each} percent correct at ${shifts} px; ${formatEstimate(percentEstimate(total("correct"), total("trials")))} overall${where}.`,
    };
  });
}

/** A longer table is left to the report, since the findings hold every score. */
const MOST_PRINTED = 24;

const RIVALS = {
  bayesian: "",
  "correlation-summed":
    " The scores are those of a rival observer that sums the channels' cross-correlations and takes the highest peak after weighting by the prior.",
  "correlation-per-channel":
    " The scores are those of a rival observer that takes each channel's highest cross-correlation peak after weighting by the prior, and averages them.",
};

export function presentExperiment(
  { settings, conditions, example }: ExperimentBody,
  options: Options,
  seed: number,
): Presentation {
  const stimulus = `${example.pattern}, ${polarityName(example.correlation)}, displaced by ${example.displacement} px`;
  const stages = settings.map((own) =>
    stageSection(
      `One ${own.system} stimulus: ${stimulus}`,
      exampleImages(options, own, seed),
      own,
      example.displacement,
    ),
  );
  const methods = describeModel(settings);
  if (conditions.length === 0)
    return {
      title: "A correspondence stimulus",
      findings: [{ text: `Made one image pair: ${stimulus}.` }],
      sections: stages,
      methods,
    };
  const task = `${formatCount(conditions[0].trials, "simulated two-interval trial")} in each condition, with 95% Wilson intervals`;
  const caption = `Percent correct from ${task}. Below 50% the displacement is seen reversed.${RIVALS[options.observer]}`;
  const scores: Section = {
    title: "Percent correct",
    figures: [scoreFigure("percent-correct", "Percent correct against displacement", caption, conditions)],
    tables: [
      {
        id: "conditions",
        title: "Percent correct (simulated)",
        columns: SCORE_COLUMNS,
        rows: conditions.map(scoreCells),
        summary: conditions.length <= MOST_PRINTED,
      },
    ],
  };
  return {
    title: options.observer === "bayesian" ? "Correspondence model, after Read (2002)" : "Cross-correlation observer",
    findings: scoreFindings(conditions),
    sections: [scores, ...stages],
    methods: `${methods} We ran ${task}.${RIVALS[options.observer]}`,
  };
}

export function presentImages({ settings, readings, retina }: ImagesBody): Presentation {
  const window = `the ${retina.size} px window at x = ${retina.left}, y = ${retina.top} of the ${formatSize(retina.picture)} images`;
  const table: ResultTable = {
    id: "readings",
    title: "Displacement of the second image (px; positive is rightward)",
    columns: [
      { name: "system" },
      { name: "estimate" },
      { name: "peak" },
      { name: "peakProbability", label: "probability at the peak" },
      { name: "crossCorrelation", label: "cross-correlation" },
    ],
    rows: readings.map(({ system, estimate, peak, peakProbability, crossCorrelation }) => [
      system,
      estimate,
      peak,
      peakProbability,
      crossCorrelation,
    ]),
    summary: true,
  };
  const senses = { stereo: ["crossed (near)", "uncrossed (far)"], motion: ["leftward", "rightward"] };
  return {
    title: "Correspondence model on an image pair, after Read (2002)",
    findings: readings.map(({ system, estimate }) => ({
      heading: system,
      text: `${formatNumber(estimate)} px${estimate === 0 ? "" : `, ${senses[system][Number(estimate > 0)]},`} at the centre of ${window}.`,
    })),
    sections: [
      { title: "Estimates", tables: [table] },
      ...settings.map((own) => stageSection(`The ${own.system} system`, retinaImages(retina), own)),
    ],
    methods: `${describeModel(settings)} It saw ${window}, each scaled to a mean of 0 and an RMS of 1.`,
  };
}

export function presentFit({ settings, samples, fits }: FitBody): Presentation {
  const groupColumns = Object.keys(fits[0].group).map((name) => ({ name }));
  const parameters: ResultTable = {
    id: "parameters",
    title: "Fitted parameters",
    columns: [...groupColumns, { name: "parameter" }, { name: "value" }],
    rows: fits.flatMap((fit) => Object.entries(fit.parameters).map((entry) => [...Object.values(fit.group), ...entry])),
    summary: true,
  };
  const scores: ResultTable = {
    id: "conditions",
    title: "Scores and the model's predictions",
    columns: [...groupColumns, ...SCORE_COLUMNS, { name: "predicted" }],
    rows: fits.flatMap(({ group, conditions }) =>
      conditions.map((own) => [...Object.values(group), ...scoreCells(own), own.predicted]),
    ),
  };
  const caption = "Points are the scores, with 95% Wilson intervals. Lines join the fitted model's predictions.";
  return {
    title: "Correspondence model fitted to scores, after Read (2002)",
    findings: fits.map(({ group, deviance, degreesOfFreedom, conditions }) => ({
      heading: formatGroup(group) || undefined,
      text: `Fitted ${formatCount(conditions.length, "condition")}, with a deviance of ${formatNumber(deviance)} on ${degreesOfFreedom} degrees of freedom.`,
    })),
    sections: [
      { title: "Parameters", tables: [parameters] },
      ...fits.map(({ group, conditions }, index) => ({
        title: formatGroup(group) || "Fit",
        figures: [scoreFigure(`fit-${index + 1}`, "Scores and the fitted model", caption, conditions)],
        detail: fits.length > 1,
      })),
      { title: "Conditions", tables: [scores] },
    ],
    methods:
      `${describeModel(settings, true)} Noise and prior width were fitted by maximum likelihood, with each condition's ` +
      `score predicted from ${samples} simulated stimuli. Conditions were weighted to allow for that simulation's ` +
      "sampling error, and intervals are 95% profile-likelihood intervals.",
  };
}
