import { findLabel, labelColumn } from "../../data/labels.ts";
import { cellError, findColumn, keepTrials, numberColumn, type Table } from "../../data/table.ts";
import { InputError, unknownName } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { flagOf } from "../options.ts";
import type { AnalyzeOptions } from "./options.ts";
import { unusedConflict } from "./slips.ts";

/** A table in either layout, as each cue's value on each trial. */
export interface CueColumns {
  /** Without its non-trial rows. */
  table: Table;
  cues: string[];
  /** For each cue: its value in the judged stimulus less that in the standard; NaN where it is absent. */
  values: Float64Array[];
  intervals: 1 | 2;
  warnings: Warning[];
}

const MOST_CUES = 8;
const LABEL_FLAGS = [
  "condition",
  "combined",
  "level",
  "conflict",
  "conflictCue",
  "conflictIn",
  "conflictShift",
] as const;

function checkCueCount(cues: string[], place: string): void {
  if (cues.length >= 2 && cues.length <= MOST_CUES && new Set(cues).size === cues.length) return;
  const listed = cues.slice(0, MOST_CUES + 1).join(", ") || "none";
  throw new InputError(`${place} must name 2 to ${MOST_CUES} different cues, but names: ${listed}.`);
}

function subtractStandard(table: Table, values: Float64Array, cue: string, column: string): void {
  const standard = numberColumn(table, column);
  for (let row = 0; row < values.length; row++) {
    if (!Number.isNaN(values[row]) && Number.isNaN(standard[row])) {
      throw cellError(
        table,
        row,
        column,
        `is empty, but the judged stimulus has ${cue}. Fill in the standard, or drop such rows with --where.`,
      );
    }
    values[row] -= standard[row];
  }
}

function standardColumns({ standard }: AnalyzeOptions, cues: string[]): string[] {
  if (!standard || standard.length === cues.length) return standard ?? [];
  if (standard.length === 1) return cues.map(() => standard[0]);
  throw new InputError(`--standard needs one column, or one for each cue in the order ${cues.join(", ")}.`);
}

function readCueLayout(whole: Table, names: string[], options: AnalyzeOptions): Omit<CueColumns, "intervals"> {
  const stray = LABEL_FLAGS.find((key) => options[key] !== undefined);
  if (stray)
    throw new InputError(
      `${flagOf(stray)} does not go with --cues, whose columns already give each cue's value. Drop it.`,
    );
  const table = keepTrials(whole, names);
  const cues = names.map((name) => findColumn(table, name));
  checkCueCount(cues, "--cues");
  return {
    table,
    cues: names.map((name) => name.trim()),
    values: cues.map((cue) => numberColumn(table, cue)),
    warnings: [],
  };
}

/** How far a unit of conflict moves each cue's value in the judged stimulus, relative to the standard. */
function conflictShares({ conflictCue, conflictIn, conflictShift }: AnalyzeOptions, cues: string[]): number[] {
  if (conflictCue === undefined || !conflictIn || !conflictShift) {
    throw new InputError(
      [
        "--conflict needs three more flags, since each changes the weights:",
        `  --conflict-cue ${cues.join("|")}: the cue that is the greater when the conflict is positive`,
        "  --conflict-in judged|standard: the stimulus that carries the conflict",
        "  --conflict-shift whole|half: that cue alone moves by the conflict, or the two move half of it each way",
      ].join("\n"),
    );
  }
  const carrier = findLabel(cues, conflictCue);
  if (carrier < 0) throw unknownName("cue", conflictCue, cues, "--conflict-cue");
  if (cues.length > 2)
    throw new InputError(
      "One conflict column cannot describe more than two cues. Give each cue a column, and use --cues.",
    );
  const sign = conflictIn === "judged" ? 1 : -1;
  return cues.map((_, cue) => sign * ((cue === carrier ? 1 : 0) - (conflictShift === "half" ? 0.5 : 0)));
}

function readLabelLayout(whole: Table, options: AnalyzeOptions): Omit<CueColumns, "intervals"> {
  const { condition, combined, level, conflict } = options;
  if (condition === undefined || combined === undefined || level === undefined) {
    throw new InputError(
      "Say where the cues are: --cues COLUMN,COLUMN, or --condition COLUMN --combined LABEL --level COLUMN. cuekit inspect suggests the flags.",
    );
  }
  const table = keepTrials(keepTrials(whole, [level]), [condition]);
  const { codes, labels } = labelColumn(table, condition);
  const together = findLabel(labels, combined);
  if (together < 0) throw unknownName("label", combined, labels, `${table.source}, column "${condition}"`);
  const cues = labels.filter((_, code) => code !== together);
  checkCueCount(cues, `Besides "${combined}", the column "${condition}"`);
  const levels = numberColumn(table, level);
  const values = cues.map((cue) =>
    levels.map((value, row) => (codes[row] === together || labels[codes[row]] === cue ? value : Number.NaN)),
  );
  if (conflict === undefined)
    return { table, cues, values, warnings: unusedConflict(table, (row) => codes[row] === together) };
  const shares = conflictShares(options, cues);
  for (const [row, amount] of numberColumn(table, conflict).entries()) {
    if (!amount) continue;
    if (codes[row] !== together) {
      throw cellError(
        table,
        row,
        conflict,
        "is a conflict on a trial with one cue. Leave it empty there, or give each cue a column and use --cues.",
      );
    }
    for (const [cue, share] of shares.entries()) values[cue][row] += share * amount;
  }
  return { table, cues, values, warnings: [] };
}

export function readCueColumns(table: Table, options: AnalyzeOptions): CueColumns {
  const columns = options.cues ? readCueLayout(table, options.cues, options) : readLabelLayout(table, options);
  for (const [cue, standard] of standardColumns(options, columns.cues).entries()) {
    subtractStandard(columns.table, columns.values[cue], columns.cues[cue], standard);
  }
  const twoIntervals = options.standard !== undefined || options.conflictIn === "standard";
  return { ...columns, intervals: (options.intervals as 1 | 2 | undefined) ?? (twoIntervals ? 2 : 1) };
}
