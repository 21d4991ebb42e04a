export { type ChoiceColumns, type ChoiceCounts, choiceCounts } from "../data/choices.ts";
export { filterRows, groupRows, type Labels, labelColumn, type RowCondition, type RowGroup } from "../data/labels.ts";
export { TRIAL_LIMITS } from "../data/limits.ts";
export { readTable } from "../data/read-table.ts";
export type { ReadOptions } from "../data/sheet.ts";
export { findColumn, hasColumn, keepTrials, numberColumn, selectRows, type Table } from "../data/table.ts";
