import { groups, sum } from "d3-array";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { ResultTable } from "../../figures/presentation.ts";
import { createRandom, type Random } from "../../numeric/random.ts";
import { TableView } from "../../report/presentation-view.tsx";
import { seemsLarger } from "../../vision/experiment.ts";
import { stimulusAnaglyph, stimulusFrames } from "../../vision/frames.ts";
import type { RgbaImage } from "../../vision/image.ts";
import { type CorrespondenceModel, runCorrespondence } from "../../vision/model.ts";
import { DOWNLOADS } from "../results/downloads.tsx";
import { FLICKER_NOTICE, FRAME_MS, Picture } from "./picture.tsx";
import { PATTERN_WORDS, type Scene, sceneImages } from "./scene.ts";

interface Trial {
  scene: Scene;
  /** What the screen shows, for one frame's time each: a picture, or words on grey. */
  screens: (RgbaImage | string)[];
  /** 0 for the first interval, and 1 for the second. */
  answer: number;
  modelChoice: number;
}

interface Score {
  scene: Scene;
  you: boolean;
  model: boolean;
}

const QUESTIONS = {
  stereo:
    "Wear red-cyan glasses, with red over the left eye. One pattern lies behind the screen and one in front. Which was farther?",
  motion: "One pattern jumps to the right and one to the left. Which moved to the right?",
};

function makeTrial(scene: Scene, model: CorrespondenceModel, random: Random): Trial {
  const answer = Number(random.uniform() < 0.5);
  const size = Math.abs(scene.displacement);
  const pairs = [0, 1].map((interval) =>
    sceneImages({ ...scene, displacement: interval === answer ? size : -size }, model, random),
  );
  const [first, second] = pairs.map((pair) => runCorrespondence(pair, model).estimate);
  const screens = pairs.flatMap((pair, i) => [
    ["First", "Second"][i],
    ...(scene.system === "motion" ? stimulusFrames(pair) : Array<RgbaImage>(3).fill(stimulusAnaglyph(pair))),
  ]);
  return { scene, screens, answer, modelChoice: Number(seemsLarger(second, first, random)) };
}

function scoreTable(scores: Score[]): ResultTable {
  const conditionOf = ({ scene }: Score): (string | number)[] => [
    scene.system,
    PATTERN_WORDS[scene.pattern],
    scene.correlation,
    Math.abs(scene.displacement),
  ];
  const percent = (own: Score[], who: "you" | "model"): number =>
    (100 * sum(own, (score) => Number(score[who]))) / own.length;
  return {
    id: "two-interval-task",
    title: "You and the model, on the same trials",
    columns: ["system", "pattern", "correlation", "displacement", "trials", "you (% correct)", "model (% correct)"].map(
      (name) => ({ name }),
    ),
    rows: groups(scores, (score) => conditionOf(score).join()).map(([, own]) => [
      ...conditionOf(own[0]),
      own.length,
      percent(own, "you"),
      percent(own, "model"),
    ]),
  };
}

/** The two-interval task, for the user and the model on the same stimuli. */
export function Task({ scene, model }: { scene: Scene; model: CorrespondenceModel }): JSX.Element {
  const [random] = useState(() => createRandom(Date.now() % 2 ** 31));
  const [trial, setTrial] = useState<Trial>();
  const [step, setStep] = useState(0);
  const [scores, setScores] = useState<Score[]>([]);
  const buttons = useRef<HTMLDivElement>(null);
  const screen = trial?.screens[step];
  const waiting = trial !== undefined && screen === undefined;
  useEffect(() => {
    if (screen === undefined) return;
    const timer = setTimeout(() => setStep(step + 1), FRAME_MS);
    return () => clearTimeout(timer);
  }, [screen, step]);
  // Keeps the keyboard on whichever button is next.
  useEffect(() => {
    if (trial || scores.length > 0)
      buttons.current?.querySelector<HTMLElement>("button:enabled")?.focus({ preventScroll: true });
  }, [waiting]);
  const start = (): void => {
    setTrial(makeTrial(scene, model, random));
    setStep(0);
  };
  const respond = (choice: number): void => {
    if (trial)
      setScores([
        ...scores,
        { scene: trial.scene, you: choice === trial.answer, model: trial.modelChoice === trial.answer },
      ]);
    setTrial(undefined);
  };
  const [last, table] = [scores.at(-1), scoreTable(scores)];
  const verdict = (right: boolean): string => (right ? "right" : "wrong");
  return (
    <>
      <p>
        {QUESTIONS[(trial?.scene ?? scene).system]} With inverted contrast, motion often seems to run backwards, while
        depth is simply lost.
      </p>
      <p class="notice">{FLICKER_NOTICE}</p>
      <div class="screen">
        {typeof screen === "object" ? <Picture image={screen} label="Stimulus" /> : (screen ?? (waiting ? "?" : "+"))}
      </div>
      <div class="row" ref={buttons}>
        <button
          type="button"
          class="primary"
          disabled={trial !== undefined || scene.displacement === 0}
          onClick={start}
        >
          Start a trial
        </button>
        {["First", "Second"].map((interval, choice) => (
          <button key={interval} type="button" disabled={!waiting} onClick={() => respond(choice)}>
            {interval}
          </button>
        ))}
        <span role="status">
          {scene.displacement === 0
            ? "Choose a displacement other than 0."
            : !trial && last && `You were ${verdict(last.you)}; the model was ${verdict(last.model)}.`}
        </span>
      </div>
      {last && <TableView table={table}>{DOWNLOADS.tableActions(table)}</TableView>}
    </>
  );
}
