#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { SUMMARIES } from "../analyses/catalog.ts";
import { isInputError } from "../support/errors.ts";

const program = new Command("cuekit")
  .description("Bayesian ideal-observer models of perception")
  .version(version)
  .exitOverride();

try {
  for (const [name, summary] of Object.entries(SUMMARIES)) {
    const command = program.command(name).description(summary);
    // Only the command in use is loaded, which keeps start-up short.
    if (process.argv.slice(2, 4).includes(name)) await (await import("./analysis-command.ts")).defineCommand(command);
  }
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else if (isInputError(error)) {
    console.error(`cuekit: ${error.message}`);
    process.exitCode = 2;
  } else throw error;
}
