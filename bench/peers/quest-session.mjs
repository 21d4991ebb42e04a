// One QUEST+ session in a process of its own, so that its peak memory can be measured.
// Usage: node quest-session.mjs cuekit|jsquest-plus SESSION_JSON
const [engine, session] = process.argv.slice(2);
const { levels, parameters, truth, draws } = JSON.parse(session);

/** A two-alternative Weibull function of a level in decibels. Both engines are given this same function. */
const correct = (level, threshold, slope, lapse) =>
  1 - lapse - (0.5 - lapse) * Math.exp(-(10 ** ((slope * (level - threshold)) / 20)));

const engines = {
  async cuekit() {
    const { choice, createQuestPlus, defineObserver } = await import("../../dist/index.js");
    const observer = defineObserver({
      name: "weibull",
      stimulus: { level: {} },
      parameters: { threshold: { range: [-100, 0] }, slope: { range: [0.1, 20] }, lapse: { range: [0, 0.5] } },
      predict:
        ({ threshold, slope, lapse }) =>
        ({ level }) =>
          choice(correct(level, threshold, slope, lapse)),
    });
    return () => {
      const quest = createQuestPlus(observer, { stimuli: { level: levels }, parameters });
      return { next: () => quest.next().level, record: (level, response) => quest.record({ level }, response) };
    };
  },
  async "jsquest-plus"() {
    const { default: Peer } = await import("jsquest-plus");
    return () => {
      const quest = new Peer({
        psych_func: [(...values) => 1 - correct(...values), correct],
        stim_samples: [levels],
        psych_samples: Object.values(parameters),
      });
      return { next: () => quest.getStimParams(), record: (level, response) => quest.update(level, response) };
    };
  },
};

/** CPU time of all threads, so that compilation and garbage collection count and other programs do not. */
const cpuMs = () => Object.values(process.cpuUsage()).reduce((user, system) => user + system) / 1000;

const create = await engines[engine]();
const start = cpuMs();
const quest = create();
const picks = [quest.next()];
const ready = cpuMs();
for (const draw of draws) {
  quest.record(picks.at(-1), Number(draw < correct(picks.at(-1), ...truth)));
  picks.push(quest.next());
}
const trialMs = (cpuMs() - ready) / draws.length;
const megabytes = process.resourceUsage().maxRSS / 1024;
console.log(JSON.stringify({ setUpMs: ready - start, trialMs, megabytes, picks }));
