import * as z from "zod";
import { InputError, unknownName } from "../support/errors.ts";

/** How the command line and the app's forms ask for an option. Set it with `.meta({ role })`. */
export type OptionRole =
  /** Names a column of the trial table. */
  | "column"
  /** Names a file to read. */
  | "file"
  /** Names a file to write: the path for an attachment. */
  | "output"
  /** A list of KEY=VALUE, given by repeating the flag; other lists are split at commas. */
  | "assignments";

/** An option as front ends see it. */
export interface OptionInfo {
  key: string;
  flag: string;
  description: string;
  type: "string" | "number" | "boolean";
  list: boolean;
  required: boolean;
  role?: OptionRole;
  choices?: string[];
  default?: unknown;
}

export const columnOption = (description: string): z.ZodString =>
  z.string().min(1).meta({ role: "column", description });

export const columnsOption = (description: string): z.ZodArray<z.ZodString> =>
  z.array(z.string().min(1)).meta({ role: "column", description });

export const fileOption = (description: string): z.ZodString => z.string().min(1).meta({ role: "file", description });

export const outputOption = (description: string): z.ZodString =>
  z.string().min(1).meta({ role: "output", description });

export const assignmentsOption = (description: string): z.ZodDefault<z.ZodArray<z.ZodString>> =>
  z
    .array(z.string().regex(/^[^=]+=/, "expected NAME=VALUE"))
    .default([])
    .meta({ role: "assignments", description });

/** Splits `NAME=VALUE` at its first equals sign. */
export function splitAssignment(assignment: string): [name: string, value: string] {
  const at = assignment.indexOf("=");
  return [assignment.slice(0, at).trim(), assignment.slice(at + 1).trim()];
}

export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function describeOptions(schema: z.ZodObject): OptionInfo[] {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([key, property]) => {
    const item = (property.type === "array" ? property.items : property) as z.core.JSONSchema.JSONSchema;
    return {
      key,
      flag: flagOf(key),
      description: property.description ?? "",
      type:
        item.type === "number" || item.type === "integer" ? "number" : item.type === "boolean" ? "boolean" : "string",
      list: property.type === "array",
      required: required.includes(key),
      role: property.role as OptionRole | undefined,
      choices: item.enum?.map(String),
      default: property.default,
    };
  });
}

/** Whether a list's items may hold commas, so that each needs a flag of its own. */
export const isRepeated = ({ role }: OptionInfo): boolean => role === "assignments" || role === "file";

/** An option's value from what was typed. Text that is not a number stays text, for `parseOptions` to name. */
export function optionFromText(info: OptionInfo, text: string): unknown {
  const single = (item: string): unknown => {
    if (info.type === "number") return item !== "" && Number.isFinite(Number(item)) ? Number(item) : item;
    return info.choices?.find((choice) => choice.toLowerCase() === item.toLowerCase()) ?? item;
  };
  if (!info.list) return single(text);
  return isRepeated(info) ? [text] : text.split(",").map((item) => single(item.trim()));
}

/** Checks options and fills in their defaults; errors speak of flags. */
export function parseOptions<Schema extends z.ZodObject>(schema: Schema, given: unknown): z.output<Schema> {
  const parsed = schema.safeParse(given, { reportInput: true });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => {
    if (issue.code === "unrecognized_keys")
      return unknownName("option", issue.keys[0], Object.keys(schema.shape)).message;
    if (issue.path.length === 0) return issue.message;
    const info = describeOptions(schema).find(({ key }) => key === issue.path[0]);
    if (issue.input === undefined) return `${info?.flag} is needed: ${info?.description}.`;
    return `${info?.flag} cannot be ${JSON.stringify(issue.input)}. ${issue.message}.`;
  });
  throw new InputError(faults.join("\n"));
}
