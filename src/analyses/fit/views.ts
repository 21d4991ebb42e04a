/** The ways in which data and predictions are set side by side. They are planned once, so every subject shares their bins. */
import { bisectCenter, extent, group, mean, median, quantileSorted, ticks } from "d3-array";
import type { StimulusFields } from "../../model/observer.ts";
import type { Condition } from "../../model/trials.ts";
import { formatGroup } from "../../support/format.ts";
import { type StudyTask, TASK_FACTOR } from "./study.ts";

export interface View {
  task: string;
  title: string;
  /**
   * `mean`: the mean response. `bias`: the mean of response less reported cue. `shift`: the same for left/right, from
   * the point of subjective equality. `share`: the distribution of responses, or of their bias if there is an `other` cue.
   */
  measure: "mean" | "bias" | "shift" | "share";
  /** The stimulus field along x; with `other`, x is that field less this one. */
  field?: string;
  other?: string;
  /** Trials that lack this field form series of their own. */
  aloneWithout?: string;
  /** Series by this field, where there are no factors. */
  seriesField?: string;
  /** For `share`: series by whether the conflict is above this. */
  smallConflict?: number;
  xLabel: string;
  yLabel: string;
  /** The middles of the bins. */
  x: number[];
  series: string[];
}

type Draft = Omit<View, "task" | "x" | "series">;

const MOST_LEVELS = 15;
const BINS = 9;
const MOST_SERIES = 8;
const ALONE = "one cue";

const rounded = (value: number): number => Number(value.toPrecision(6));

function conflictOf({ field = "", other = "" }: Draft, { stimulus }: Condition): number {
  return Number(stimulus[other]) - Number(stimulus[field]);
}

/** Where a response lies along x; NaN if it is not in the view. */
export function placeOf(view: Draft, condition: Condition, response: number): number {
  const cue = Number(condition.stimulus[view.field ?? ""]);
  if (view.measure !== "share") return view.other ? conflictOf(view, condition) : cue;
  return view.other ? (response - cue) * (conflictOf(view, condition) < 0 ? -1 : 1) : response;
}

export function seriesOf(view: Draft, condition: Condition): string {
  const { stimulus, factors } = condition;
  if (view.measure === "share") {
    if (!view.other) return "";
    const size = Math.abs(conflictOf(view, condition));
    return Number.isNaN(size) ? ALONE : size > (view.smallConflict ?? 0) ? "large conflict" : "small conflict";
  }
  const labels = Object.entries(factors).filter(([name, level]) => name !== TASK_FACTOR && level !== "");
  if (view.seriesField) labels.push([view.seriesField, String(stimulus[view.seriesField])]);
  const alone = view.aloneWithout !== undefined && Number.isNaN(stimulus[view.aloneWithout]);
  return [formatGroup(Object.fromEntries(labels)), alone ? ALONE : ""].filter(Boolean).join(", ");
}

/** The distinct values if they are few; otherwise even bins for a histogram, or the means of equally filled ones. */
function binsOf(values: number[], histogram: boolean): number[] {
  const sorted = Array.from(Float64Array.from(values).sort());
  const distinct = [...new Set([...new Set(sorted)].map(rounded))];
  if (distinct.length <= MOST_LEVELS) return distinct;
  const at = (share: number): number => quantileSorted(sorted, share) as number;
  if (histogram) return at(0.003) < at(0.997) ? ticks(at(0.003), at(0.997), 24) : [at(0.5)];
  const middles = [...new Set(Array.from({ length: BINS }, (_, bin) => at((bin + 0.5) / BINS)))];
  const bins = group(sorted, (value) => bisectCenter(middles, value));
  return Array.from(bins.values(), (bin) => rounded(mean(bin) as number));
}

function withUnit(label: string, unit?: string): string {
  return unit ? `${label} (${unit})` : label;
}

function cueDrafts(task: StudyTask, conditions: Condition[], unit?: string): Draft[] {
  const [field, other] = task.report === 2 && task.kind !== "unity" ? ["s2", "s1"] : ["s1", "s2"];
  const [own, rival] = [field, other].map((cue) => String(task.stimulus?.[cue] ?? cue));
  const byConflict = { field, other, xLabel: withUnit(`Conflict, ${rival} − ${own}`, unit) };
  if (task.kind === "unity") return [{ ...byConflict, title: "same source", measure: "mean", yLabel: "P(same)" }];
  const conflicts = conditions.map(({ stimulus }) => Math.abs(Number(stimulus[other]) - Number(stimulus[field])));
  const mixed = conflicts.some(Number.isNaN) && !conflicts.every(Number.isNaN);
  const leftRight = task.kind === "leftRight";
  const responses: Draft = {
    title: "responses",
    measure: "mean",
    field,
    aloneWithout: mixed ? other : undefined,
    xLabel: withUnit(own, unit),
    yLabel: leftRight ? "P(right)" : withUnit("Mean response", unit),
  };
  const bias: Draft = {
    ...byConflict,
    title: "bias",
    measure: leftRight ? "shift" : "bias",
    yLabel: withUnit("Bias", unit),
  };
  if (leftRight) return [responses, bias];
  const [least = 0, most = 0] = extent(conflicts);
  const distribution: Draft = {
    title: "distribution",
    measure: "share",
    field,
    other,
    smallConflict: Math.min(median(conflicts) ?? 0, (least + most) / 2),
    xLabel: withUnit(most > 0 ? `Error towards ${rival}` : "Error", unit),
    yLabel: "Share of trials",
  };
  return [responses, bias, distribution];
}

function fieldDrafts(fields: StimulusFields, conditions: Condition[]): Draft[] {
  const levelCount = (name: string): number => new Set(conditions.map(({ stimulus }) => stimulus[name])).size;
  const varying = Object.keys(fields).filter((name) => levelCount(name) > 1);
  const isChoice = conditions.every(({ responses }) => responses.every((response) => response === 0 || response === 1));
  const unsplit = conditions.every(({ factors }) => Object.keys(factors).length === 1);
  const means = varying
    .filter((name) => !fields[name].levels)
    .slice(0, 3)
    .map(
      (field): Draft => ({
        title: `by ${field}`,
        measure: "mean",
        field,
        seriesField: unsplit ? varying.find((name) => name !== field && levelCount(name) <= MOST_SERIES) : undefined,
        xLabel: withUnit(field, fields[field].unit),
        yLabel: isChoice ? "P(yes)" : "Mean response",
      }),
    );
  const distribution: Draft = {
    title: "distribution",
    measure: "share",
    xLabel: "Response",
    yLabel: "Share of trials",
  };
  return isChoice && means.length > 0 ? means : [...means, distribution];
}

/** The views of one task, given every subject's conditions in it. */
export function planViews(task: StudyTask, conditions: Condition[], fields: StimulusFields, unit?: string): View[] {
  const drafts = task.kind ? cueDrafts(task, conditions, unit) : fieldDrafts(fields, conditions);
  return drafts.flatMap((draft) => {
    const shown = conditions.filter((condition) => !Number.isNaN(placeOf(draft, condition, 0)));
    const histogram = draft.measure === "share";
    const places = shown.flatMap((condition) =>
      (histogram ? condition.responses : [0]).map((response) => placeOf(draft, condition, response)),
    );
    const series = [...new Set(shown.map((condition) => seriesOf(draft, condition)))].sort();
    // Too many series to tell apart are pooled into one.
    const view = {
      ...draft,
      task: task.name,
      x: binsOf(places, histogram),
      series: series.length > MOST_SERIES ? [""] : series,
    };
    return shown.length > 0 ? [view] : [];
  });
}
