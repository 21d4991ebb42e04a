import { labelColumn } from "../data/labels.ts";
import type { Table } from "../data/table.ts";

const SUBJECT_NAME = /^\s*(subject|subj|participant|observer)[\s_.-]*(id|nr|no|num|number)?\s*$/i;

/** The column that plainly names the subjects, for when the user did not say. */
export function findSubjectColumn(table: Table): string | undefined {
  return table.columns.find((name) => SUBJECT_NAME.test(name) && labelColumn(table, name).labels.some(Boolean));
}
