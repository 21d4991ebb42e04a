import type { Presenter } from "./analysis.ts";
import { describeOptions, flagOf, isRepeated } from "./options.ts";

/** Which options go by position, and which lists repeat their flag rather than take commas. */
interface Syntax {
  positionals: readonly string[];
  repeated: readonly string[];
}

const TRIAL_SYNTAX: Syntax = { positionals: ["files"], repeated: ["where"] };

/** One word for a POSIX shell, in which only a single quote ends single quotes. */
export function shellWord(word: string): string {
  return /^[\w@%+,./:-][\w@%+=,./:-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

const itemsOf = (value: unknown): string[] => [value ?? []].flat().map(String);

function flagWords(key: string, value: unknown, repeated: boolean): string[] {
  if (typeof value === "boolean") return [value ? flagOf(key) : flagOf(`no-${key}`)];
  const items = itemsOf(value);
  return (repeated || items.length === 0 ? items : [items.join(",")]).flatMap((item) =>
    item.startsWith("-") ? [`${flagOf(key)}=${item}`] : [flagOf(key), item],
  );
}

/** The arguments after the word `cuekit`, quoted for a POSIX shell. */
function argumentText(name: string, options: Record<string, unknown>, { positionals, repeated }: Syntax): string {
  const paths = positionals.flatMap((key) => itemsOf(options[key])).map((path) => path.replace(/^-/, "./-"));
  const flags = Object.entries(options)
    .filter(([key]) => !positionals.includes(key))
    .flatMap(([key, value]) => flagWords(key, value, repeated.includes(key)));
  return [name, ...paths, ...flags].map(shellWord).join(" ");
}

/** The command that runs an analysis of trial files, without loading that analysis. Switches are off by default. */
export function commandLine(name: string, options: Record<string, unknown>): string {
  const given = Object.entries(options).filter(([, value]) => value !== false);
  return `cuekit ${argumentText(name, Object.fromEntries(given), TRIAL_SYNTAX)}`;
}

/** The shortest command that repeats a run. `program` is shell text. */
export function commandOf(
  analysis: Omit<Presenter, "present">,
  options: Record<string, unknown>,
  seed = 1,
  program = "cuekit",
): string {
  const { name, positionals = [] } = analysis;
  const infos = describeOptions(analysis.options);
  const changed = infos.filter((info) => JSON.stringify(options[info.key]) !== JSON.stringify(info.default));
  const given = Object.fromEntries(changed.map(({ key }) => [key, options[key]]));
  const repeated = infos.filter(isRepeated).map(({ key }) => key);
  return `${program} ${argumentText(name, { ...given, seed: seed === 1 ? undefined : seed }, { positionals, repeated })}`;
}
