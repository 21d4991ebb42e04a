import { sum } from "d3-array";
import { dot } from "../../numeric/elementary.ts";
import { type Cells, centreAndSpread, levelsOf } from "./cells.ts";
import type { CueSettings, CueSubject } from "./experiment.ts";

/** A trend of this many standard errors is taken as real. */
const CLEAR_TREND = 3;

/** The trend of the responses over the levels, in standard errors (Armitage 1955). */
function trendOf(cells: Cells, response: CueSettings["response"]): number {
  const { centre, spread } = centreAndSpread(cells);
  const trials = sum(cells.total);
  const mean = sum(cells.response) / trials;
  const variance =
    response === "choice" ? mean * (1 - mean) : sum(cells.response, (value) => (value - mean) ** 2) / trials;
  return (
    dot(
      levelsOf(cells).map((level) => level - centre),
      cells.response,
    ) /
      (spread * Math.sqrt(trials * variance)) || 0
  );
}

/**
 * Reverses all of a subject's responses if they clearly fall with the level, as when the keys were swapped.
 * `contrary` names the sets of trials that clearly run against the rest.
 */
export function orientSubject(
  subject: CueSubject,
  response: CueSettings["response"],
): { subject: CueSubject; reversed: boolean; contrary: string[] } {
  const sets = [
    ...subject.singles.map(({ cue, cells }) => ({ name: `${cue} alone`, cells })),
    ...subject.conditions.map(({ cells }) => ({ name: "the cues together", cells })),
  ];
  const trends = sets.map(({ cells }) => trendOf(cells, response));
  const reversed = sum(trends) / Math.sqrt(trends.length) < -CLEAR_TREND;
  const contrary = sets.filter((_, i) => (reversed ? -trends[i] : trends[i]) < -CLEAR_TREND).map(({ name }) => name);
  const reverse = <Set extends { cells: Cells }>(set: Set): Set => {
    const { cells } = set;
    return {
      ...set,
      cells: {
        ...cells,
        response: cells.response.map((value, i) => (response === "choice" ? cells.total[i] - value : -value)),
      },
    };
  };
  return {
    subject: reversed
      ? { ...subject, singles: subject.singles.map(reverse), conditions: subject.conditions.map(reverse) }
      : subject,
    reversed,
    contrary: [...new Set(contrary)],
  };
}
