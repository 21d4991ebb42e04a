#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { CATALOG } from "../analyses/catalog.ts";
import { isInputError } from "../support/errors.ts";
import { note } from "./streams.ts";

type Loader = () => Promise<{ defineCommand(command: Command): void | Promise<void> }>;

const COMMANDS: [name: string, summary: string, load: Loader][] = [
  ...Object.entries(CATALOG).map(([name, { summary }]): [string, string, Loader] => [
    name,
    summary,
    () => import("./analysis-command.ts"),
  ]),
  ["app", "open the browser app", () => import("./app-command.ts")],
  ["merge", "join the shards of a job", () => import("./merge-command.ts")],
  ["report", "redraw a saved results.json", () => import("./report-command.ts")],
];

// Files are written synchronously, so a signal is handled only between whole sets of them.
for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
  process.on(signal, () => {
    note("cuekit: interrupted. Earlier results are whole; a long job with --out resumes when you run it again.");
    process.exit(code);
  });
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", ({ code, message }: NodeJS.ErrnoException) => {
  if (code !== "EPIPE") note(`cuekit: the output could not be written: ${message}`);
  process.exit(code === "EPIPE" ? 0 : 1);
});

const program = new Command("cuekit")
  .description("Bayesian ideal-observer models of perception")
  .version(version)
  .addHelpText("after", "\nStart with: cuekit inspect FILE")
  .exitOverride();

try {
  for (const [name, summary, load] of COMMANDS) {
    const command = program.command(name).description(summary);
    // Only the command in use is loaded, which keeps start-up short.
    if (name === process.argv[process.argv[2] === "help" ? 3 : 2]) await (await load()).defineCommand(command);
  }
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (process.env.CUEKIT_DEBUG) throw error;
  else {
    const hint = isInputError(error) ? "" : "\nSet CUEKIT_DEBUG=1 to see where this happened.";
    note(`cuekit: ${error instanceof Error ? error.message : error}${hint}`);
    process.exitCode = isInputError(error) ? 2 : 1;
  }
}
