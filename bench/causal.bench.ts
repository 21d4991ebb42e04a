import { analysis } from "../src/analyses/fit/analysis.ts";
import { loadExperiment } from "../src/analyses/fit/experiment.ts";
import { loadObserver } from "../src/analyses/fit/models.ts";
import { runAnalysis } from "../src/analyses/run.ts";
import { effectiveLikelihood } from "../src/inference/screening.ts";
import { nodeHost } from "../src/node/host.ts";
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

/** Model averaging on one of the peer's own files, on one thread. */
async function compare(name: string, kind: "counts" | "positions"): Promise<void> {
  const file = sharedPath(`data/trials/bci-toolbox/${name}.csv`);
  const options = { files: [file], study: `bci-toolbox-${kind}`, models: ["averaging"] };
  const fit = (intervals: "none" | "profile") => runAnalysis(analysis, { ...options, intervals }, { host: nodeHost });
  const [{ parameters, logLikelihood, starts }] = (await fit("none")).result.fits;
  const searching = await bestTime(() => fit("none"), 3);
  const profiling = await bestTime(() => fit("profile"), 3);

  const { models, subjects } = await loadExperiment(analysis.options.parse(options), nodeHost);
  const observer = await loadObserver(models[0], nodeHost.importModule);
  const { likelihood } = effectiveLikelihood(observer, subjects[0].trials, models[0].design);
  const values = likelihood.names.map((each) => parameters[each].estimate as number);
  const evaluation = await bestTime(() => likelihood.logLikelihood(values), 300);

  const places = PEER_ORDER.map((each) => likelihood.names.indexOf(each));
  const peer = runPythonPeer<PeerTimes>("bcitoolbox_time.py", "bcitoolbox", {
    file,
    kind,
    values: places.map((place) => values[place]),
    bounds: places.map((place) => likelihood.parameters[place].range),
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
