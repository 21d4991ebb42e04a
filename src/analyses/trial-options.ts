import * as z from "zod";
import { filterRows } from "../data/labels.ts";
import { readTable } from "../data/read-table.ts";
import type { Table } from "../data/table.ts";
import type { InputFile } from "../support/result.ts";
import type { Host } from "./analysis.ts";
import { assignmentsOption, splitAssignment } from "./options.ts";

/** The options of every analysis that reads trials. Spread them into its schema, and make `files` positional. */
export const trialFileOptions = {
  files: z
    .array(z.string().min(1))
    .min(1, "Name at least one trial file")
    .meta({ role: "file", description: "trial files: CSV, TSV, text, xlsx, JSON, JSON Lines or MAT" }),
  where: assignmentsOption("keep rows with COLUMN=VALUE (repeat a column for any of several), or drop COLUMN!=VALUE"),
  sheet: z.string().min(1).optional().describe("the sheet of a workbook, by name or number"),
  variable: z.string().min(1).optional().describe("the MAT variable or JSON key that holds the trials"),
  decimal: z.enum(["point", "comma"]).optional().describe("the decimal mark, where 1,234 could be read both ways"),
  encoding: z.string().min(1).optional().describe("the encoding of text that is not UTF-8, such as windows-1252"),
  columnNames: z
    .array(z.string().min(1))
    .optional()
    .describe("names for the columns in order, as for a file with no header"),
};

export type TrialFileOptions = z.output<z.ZodObject<typeof trialFileOptions>>;

/** One at a time, so that only one file's bytes are held. */
async function* readFiles(names: readonly string[], host: Host): AsyncGenerator<InputFile> {
  for (const name of names) yield await host.readFile(name);
}

/** Reads the files and applies `where`. */
export async function loadTable(options: TrialFileOptions, host: Host): Promise<Table> {
  const table = await readTable(readFiles(options.files, host), { ...options, loadHdf5: host.loadHdf5 });
  const conditions = options.where.map(splitAssignment).map(([name, value]) => ({
    column: name.replace(/!$/, ""),
    value,
    exclude: name.endsWith("!"),
  }));
  return filterRows(table, conditions);
}
