import { readFileSync } from "node:fs";
import type * as Library from "../src/index.ts";
import type * as NodeLibrary from "../src/node/index.ts";
import { hasRealData, sharedPath } from "../test/support/shared.ts";
import { bestTime, report, runPythonPeer } from "./harness.ts";

const PEER = "BCI Toolbox";
/** The peer's single start takes minutes. */
const PEER_FITS = process.env.CUEKIT_PEER_FITS === "1";
const PEER_ORDER = ["pCommon", "sigma1", "sigma2", "priorSd", "priorMean"];

interface PeerTimes {
  evaluation: number;
  fit?: number;
  evaluations?: number;
}

type Kind = "counts" | "positions";

// The built package is timed: run from source, every call between modules goes through a look-up.
const built = (name: string): Promise<unknown> => import(new URL(`../dist/${name}.js`, import.meta.url).href);
const cuekit = (await built("index")) as typeof Library;
const { nodeHost } = (await built("node")) as typeof NodeLibrary;

/** The likelihood that the shipped study gives a file of the peer's. */
function likelihoodOf(file: string, kind: Kind): Library.Likelihood {
  const counts = kind === "counts";
  const rows = readFileSync(file, "utf8").trim().split("\n");
  const trials = rows.flatMap((row) => {
    const cells = row.split(",").map(Number);
    const [s1, s2] = cells.map((cell) => (counts && cell === 0 ? Number.NaN : cell));
    const task = counts ? "buttons" : "continuous";
    return [s1, s2].flatMap((cue, i) =>
      Number.isNaN(cue) ? [] : { stimulus: { s1, s2, task, report: i + 1 }, response: cells[2 + i] },
    );
  });
  const observer = cuekit.causalObserver("averaging", { buttons: [1, 2, 3], lapseButtons: [0], lapseRange: [-50, 50] });
  const parameters = { ...cuekit.PLAIN_CUES, ...(counts && { lapse: 0.001, motorSd: 0 }) };
  return cuekit.createLikelihood(observer, cuekit.poolTrials(trials), { parameters });
}

/** Model averaging on one of the peer's own files, on one thread. */
async function compare(name: string, kind: Kind): Promise<void> {
  const file = sharedPath(`data/trials/bci-toolbox/${name}.csv`);
  const options = { files: [file], study: `bci-toolbox-${kind}`, models: ["averaging"] };
  const fit = (intervals: "none" | "profile") =>
    cuekit.runAnalysis(cuekit.fitAnalysis, { ...options, intervals }, { host: nodeHost });
  const { fits, declared } = (await fit("none")).result;
  const [{ parameters, logLikelihood, starts }] = fits;
  const searching = await bestTime(() => fit("none"), 2);
  const profiling = await bestTime(() => fit("profile"), 2);

  const likelihood = likelihoodOf(file, kind);
  const best = (each: string): number => parameters[each].estimate as number;
  const values = likelihood.names.map(best);
  if (Math.abs(likelihood.logLikelihood(values) - (logLikelihood as number)) > 1e-6)
    throw new Error("The likelihood timed is not the one fitted.");
  const evaluation = await bestTime(() => likelihood.logLikelihood(values), 300);

  const peer = runPythonPeer<PeerTimes>("bcitoolbox_time.py", "bcitoolbox", {
    file,
    kind,
    values: PEER_ORDER.map(best),
    bounds: PEER_ORDER.map((each) => declared[each].range),
    fit: PEER_FITS,
  });
  report(`${name}, one likelihood at the best fit`, evaluation, { name: PEER, ms: peer?.evaluation });
  const oneStart = { name: `one start of ${PEER} (${peer?.evaluations} evaluations)`, ms: peer?.fit };
  report(`${name}, fit from ${starts} starts`, searching, oneStart, `log-likelihood ${logLikelihood?.toFixed(3)}`);
  report(`${name}, the same with profile intervals`, profiling, oneStart);
}

export async function run(): Promise<void> {
  if (!hasRealData) {
    console.log(`  The files of ${PEER} are missing, so there is nothing to time.`);
    return;
  }
  await compare("Discrete_sifi_1", "counts");
  await compare("Continuous_SL_1", "positions");
  if (!PEER_FITS)
    console.log("  The peer's fits were not run. Set CUEKIT_PEER_FITS=1 to time them, in about 5 minutes.");
}
