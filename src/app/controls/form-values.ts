import { type OptionInfo, optionFromText } from "../../analyses/options.ts";

/** What a form holds for each option: text as typed, a list that was picked, or a switch. Blank means the default. */
export type FormValue = string | string[] | boolean | undefined;
export type FormValues = Readonly<Record<string, FormValue>>;

/** As in "Max disparity". */
export function labelOf(key: string): string {
  return key
    .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/\bsd\b/, "SD");
}

export const itemsOf = (value: FormValue): string[] => [value ?? []].flat().map(String).filter(Boolean);

function optionOf(info: OptionInfo, value: FormValue): unknown {
  if (typeof value !== "string") return Array.isArray(value) && value.length === 0 ? undefined : value;
  if (value.trim() === "") return undefined;
  if (info.role === "assignments") return value.split("\n").filter((line) => line.trim() !== "");
  return optionFromText(info, value.trim());
}

export function optionsOf(infos: readonly OptionInfo[], values: FormValues): Record<string, unknown> {
  const options = infos.map((info) => [info.key, optionOf(info, values[info.key])]);
  return Object.fromEntries(options.filter(([, option]) => option !== undefined));
}
