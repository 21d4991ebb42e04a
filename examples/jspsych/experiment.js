// An adaptive two-cue experiment. From the repository's root:
//   npx vite examples/jspsych          serves it; add ?subject=S01 to the address to name the participant
//   cuekit analyze cues-S01.csv --subject subject --cues blue,orange --response right
import canvasKeyboardResponse from "@jspsych/plugin-canvas-keyboard-response";
import htmlKeyboardResponse from "@jspsych/plugin-html-keyboard-response";
import { createCueProcedure, linspace, resumeCueProcedure } from "cuekit";
import { initJsPsych } from "jspsych";
import "jspsych/css/jspsych.css";
import { CANVAS, drawClouds, drawMarks } from "./stimulus.js";

/** About ten minutes. Add ?trials=20 to the address for a quick look. */
const TRIALS = Number(new URLSearchParams(location.search).get("trials")) || 450;
const DESIGN = { cues: ["blue", "orange"], levels: linspace(-48, 48, 25), conflicts: [-16, 0, 16] };
const KEYS = { left: "f", right: "j" };
const PAUSE_MS = 300;
const SHOW_MS = 500;

const jsPsych = initJsPsych({ show_progress_bar: true, auto_update_progress_bar: false });

/** A participant without a name gets a random one, kept in the address so that a reload finds the same session. */
function subjectName() {
  const address = new URL(location.href);
  if (!address.searchParams.get("subject")) {
    address.searchParams.set("subject", jsPsych.randomization.randomID(8));
    history.replaceState(null, "", address);
  }
  return address.searchParams.get("subject");
}

const subject = subjectName();
const storageKey = `cuekit-example:${subject}`;
const saved = JSON.parse(localStorage.getItem(storageKey));
const procedure = saved
  ? resumeCueProcedure(saved.procedure)
  : createCueProcedure({ ...DESIGN, seed: jsPsych.randomization.randomInt(1, 1e9) });
for (const row of saved?.rows ?? []) jsPsych.data.get().push(row);

const judgements = () => jsPsych.data.get().filter({ task: "judgement" });
const unfinished = () => procedure.trialCount < TRIALS;
const showProgress = () => {
  jsPsych.progressBar.progress = Math.min(1, procedure.trialCount / TRIALS);
};

const instructions = {
  type: htmlKeyboardResponse,
  stimulus: `
    <h1>Left or right?</h1>
    <p>A hidden source throws blue dots, orange dots or both. Blue dots land closer to it.</p>
    <p>Is the source left or right of the two marks? If you are unsure, guess.</p>
    <p>Press <b>F</b> for left and <b>J</b> for right.</p>
    <p>Press the space bar to ${saved ? `carry on from trial ${procedure.trialCount + 1}` : "start"}.</p>`,
  choices: [" "],
  on_load: showProgress,
};

const onCanvas = {
  type: canvasKeyboardResponse,
  canvas_size: [CANVAS.height, CANVAS.width],
  prompt: "<p><b>F</b> left &emsp; <b>J</b> right</p>",
};

let values;

// The next stimulus is chosen during the pause, where the computation cannot delay a display.
const pause = {
  ...onCanvas,
  stimulus: drawMarks,
  choices: "NO_KEYS",
  trial_duration: PAUSE_MS,
  record_data: false,
  on_load() {
    values = procedure.next();
  },
};

const judgement = {
  ...onCanvas,
  stimulus: (canvas) => drawClouds(canvas, values, jsPsych.randomization),
  stimulus_duration: SHOW_MS,
  choices: Object.values(KEYS),
  on_finish(row) {
    const right = Number(jsPsych.pluginAPI.compareKeys(row.response, KEYS.right));
    procedure.record(values, right);
    Object.assign(row, { task: "judgement", subject, trial: procedure.trialCount, right });
    for (const cue of DESIGN.cues) row[cue] = values[cue] ?? "";
    // One write holds both, so a reload cannot leave the data and the procedure out of step.
    localStorage.setItem(storageKey, JSON.stringify({ procedure, rows: judgements().values() }));
    showProgress();
  },
};

const farewell = {
  type: htmlKeyboardResponse,
  stimulus: "<h1>Thank you</h1><p>Your data are in your downloads. Press <b>S</b> to save them again.</p>",
  choices: ["s"],
  on_load() {
    showProgress();
    judgements().localSave("csv", `cues-${subject}.csv`);
  },
};

jsPsych.run([
  {
    timeline: [instructions, { timeline: [pause, judgement], loop_function: unfinished }],
    conditional_function: unfinished,
  },
  { timeline: [farewell], loop_function: () => true },
]);
