import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

/** The shortest of several runs, in milliseconds of wall time. */
export async function bestTime(work: () => unknown, repeats = 5): Promise<number> {
  let best = Number.POSITIVE_INFINITY;
  for (let run = 0; run < repeats; run++) {
    const start = performance.now();
    await work();
    best = Math.min(best, performance.now() - start);
  }
  return best;
}

const REPORT_PEAK =
  "data:text/javascript,process.on('exit',()=>console.error('\\npeak',process.resourceUsage().maxRSS))";

/** Runs the built command once, from process start to exit. */
export function timeCommand(args: string[]): { ms: number; megabytes: number; stdout: string } {
  const start = performance.now();
  const run = spawnSync(process.execPath, ["--import", REPORT_PEAK, CLI, ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (run.status !== 0) throw new Error(run.stderr);
  const kilobytes = Number([...run.stderr.matchAll(/^peak (\d+)/gm)].at(-1)?.[1]);
  return { ms: performance.now() - start, megabytes: kilobytes / 1024, stdout: run.stdout };
}

/** Runs a script of `bench/peers` on one thread, with JSON in and out. Says so and gives nothing if `module` is missing. */
export function runPythonPeer<Output>(script: string, module: string, input: unknown): Output | undefined {
  const python = process.env.PYTHON ?? "python3";
  const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
  if (spawnSync(python, ["-c", `import ${module}`], { env }).status !== 0) {
    console.log(`  The peer ${module} is not installed, so there is no ratio.`);
    return undefined;
  }
  const path = fileURLToPath(new URL(`peers/${script}`, import.meta.url));
  const run = spawnSync(python, [path], { env, input: JSON.stringify(input), encoding: "utf8", maxBuffer: 2 ** 30 });
  if (run.status !== 0) throw new Error(run.stderr);
  return JSON.parse(run.stdout.trim().split("\n").at(-1) as string);
}

const show = (value: number): string => String(Number(value.toPrecision(3)));

/** Prints one measurement, as a ratio when the peer or baseline ran too. */
export function report(label: string, ms: number, peer?: { name: string; ms?: number }, note = ""): void {
  const against = peer?.ms === undefined ? "" : `; ${peer.name} ${show(peer.ms)} ms; ${show(peer.ms / ms)}x`;
  console.log(`  ${label}: ${show(ms)} ms${against}${note && `; ${note}`}`);
}
