import { quote } from "shell-quote";
import { flagOf } from "../options.ts";
import type { OptionValues } from "./suggest.ts";

/** The library would also escape commas and colons, which every shell takes as they are. */
const shellWord = (word: string): string => (/^[\w@%+,./:-][\w@%+=,./:-]*$/.test(word) ? word : quote([word]));

function flagWords(key: string, value: OptionValues[string]): string[] {
  if (value === undefined || value === false) return [];
  if (value === true) return [flagOf(key)];
  const items =
    key === "where" || typeof value === "string" ? [value].flat() : value.length > 0 ? [value.join(",")] : [];
  return items.flatMap((item) => (item.startsWith("-") ? [`${flagOf(key)}=${item}`] : [flagOf(key), item]));
}

/** The command that runs an analysis with these options, quoted for a POSIX shell. */
export function commandLine(analysis: string, { files, ...options }: OptionValues): string {
  const paths = (files as string[]).map((name) => (name.startsWith("-") ? `./${name}` : name));
  const flags = Object.entries(options).flatMap(([key, value]) => flagWords(key, value));
  return ["cuekit", analysis, ...paths, ...flags].map(shellWord).join(" ");
}
