/** How each family's stimuli are found in a table. */
import { deviation, extent, mean } from "d3-array";
import { CellsBuilder } from "../../data/cells.ts";
import { labelColumn } from "../../data/labels.ts";
import { isNumeral } from "../../data/numerals.ts";
import { hasColumn, keepTrials, numberColumn, type Table } from "../../data/table.ts";
import type { Asymptotes } from "../../observers/psychometric.ts";
import { InputError } from "../../support/errors.ts";
import type { Warning } from "../../support/result.ts";
import { readCueColumns } from "../analyze/layout.ts";
import type { AnalyzeOptions } from "../analyze/options.ts";
import { MOST_RESPONSE_CODES } from "../analyze/read.ts";
import { isModule } from "../fit/study.ts";
import { addressOf, cueRuleNamed } from "./built-in.ts";
import type { Family } from "./family.ts";
import { tidy } from "./grid.ts";
import type { SimulationOptions } from "./options.ts";

/** A table whose stimuli the family's observers can read, and those observers' addresses. */
export interface Reading {
  table: Table;
  /** By stimulus field, its column. */
  stimulus: Record<string, string>;
  address(model: string): string;
  cues?: string[];
  /** Biases as wide as their plausible range would act as large conflicts, and flatter the design. */
  biasSd?: number;
  warnings: Warning[];
}

/** Marks a column that is worked out here, and not written to the simulated table. */
export const DERIVED = "\u0001";

function withColumn(table: Table, name: string, values: Float64Array): Table {
  const builder = new CellsBuilder(true);
  for (const [row, value] of values.entries()) builder.setValue(row, value);
  // The last column must stay the one that names the file.
  return { ...table, columns: [name, ...table.columns], cells: [builder.finish(table.rowCount), ...table.cells] };
}

/** Whether a real file's responses are too varied to be choices. */
function holdsEstimates(table: Table, { response: [column] = ["response"], total, yes }: SimulationOptions): boolean {
  if (total !== undefined || yes !== undefined || !hasColumn(table, column)) return false;
  return labelColumn(table, column).labels.filter(isNumeral).length > MOST_RESPONSE_CODES;
}

function readCueRules(whole: Table, options: SimulationOptions): Reading {
  const conflict = options.files.length > 0 ? options.conflict : undefined;
  const { table, cues, values, warnings } = readCueColumns(whole, {
    ...options,
    conflict,
  } as unknown as AnalyzeOptions);
  const levels = values[0].map((_, row) => mean(values, (column) => column[row]) ?? Number.NaN);
  const [centre, spread] = [mean(levels) ?? 0, deviation(levels) ?? 0];
  if (!(spread > 0)) throw new InputError(`${table.source}: the cues' level never changes. Vary it.`);
  const response = options.estimates || holdsEstimates(table, options) ? "estimate" : "choice";
  const fields = values.map((_, cue) => `cue${cue + 1}`);
  // Where the levels lie about zero, so does the point of equality, however unevenly they were sampled.
  const settings = {
    cues: cues.length,
    response,
    centre: Math.abs(centre) < spread / 2 ? 0 : tidy(centre),
    spread,
  } as const;
  return {
    table: values.reduce((grown, column, cue) => withColumn(grown, DERIVED + fields[cue], column), table),
    stimulus: Object.fromEntries(fields.map((field) => [field, DERIVED + field])),
    address(model) {
      const rule = cueRuleNamed(model);
      return rule ? addressOf({ rule, options: settings }) : model;
    },
    cues,
    biasSd: spread / 10,
    warnings,
  };
}

function readCurve(whole: Table, { level = "level", sigmoid, asymptotes }: SimulationOptions): Reading {
  const table = keepTrials(whole, [level]);
  const levels = numberColumn(table, level);
  const [lowest = 0, highest = 0] = extent(sigmoid === "weibull" ? levels.filter((value) => value > 0) : levels);
  if (lowest === highest) throw new InputError(`${table.source}: "${level}" has fewer than two levels. Vary it.`);
  const curve = { sigmoid, asymptotes: asymptotes?.toLowerCase() as Asymptotes, range: [lowest, highest] as const };
  return {
    table,
    stimulus: { level },
    address: (model) => (isModule(model) ? model : addressOf({ curve })),
    warnings: [],
  };
}

export function readFamily(family: Family, table: Table, options: SimulationOptions): Reading {
  if (family === "cue rule") return readCueRules(table, options);
  if (family === "psychometric") return readCurve(table, options);
  return { table, stimulus: {}, address: (model) => model, warnings: [] };
}
