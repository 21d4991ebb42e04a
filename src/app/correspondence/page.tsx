import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { channelName, middleChannel } from "../../analyses/correspondence/stage-figures.ts";
import { encodePng } from "../../data/images/png.ts";
import { stimulusFrames } from "../../vision/frames.ts";
import { type CorrespondenceModel, createCorrespondenceModel } from "../../vision/model.ts";
import { PATTERN_NAMES } from "../../vision/patterns.ts";
import { gridReach, type VisualSystem } from "../../vision/settings.ts";
import type { ImagePair } from "../../vision/stimulus.ts";
import { Alert, Select, Slider, Tabs } from "../controls/fields.tsx";
import { FileChoice, useDroppedFiles } from "../controls/file-drop.tsx";
import { DenseMaps } from "./dense-maps.tsx";
import { FIRST_SCENE, PATTERN_WORDS, type Scene, sceneImages } from "./scene.ts";
import { Stages } from "./stages.tsx";
import { Task } from "./task.tsx";
import { examplePair, type Pictures, usePictures } from "./use-pictures.ts";

const VIEWS = [
  ["stages", "The model's stages"],
  ["task", "Try the task"],
  ["maps", "Dense map"],
] as const;
const SYSTEMS = [
  ["stereo", "Stereo"],
  ["motion", "Motion"],
] as const;
const CONTRASTS = [
  ["1", "Same in both images"],
  ["-1", "Inverted in the second"],
] as const;

function modelsFor(preset: "standard" | "pictures"): Record<VisualSystem, CorrespondenceModel> {
  return {
    stereo: createCorrespondenceModel({ system: "stereo", preset }),
    motion: createCorrespondenceModel({ system: "motion", preset }),
  };
}

const asFiles = (images: ImagePair): File[] =>
  stimulusFrames(images).map((frame, i) => new File([encodePng(frame) as BlobPart], `stimulus-${i + 1}.png`));

function StimulusControls(props: {
  scene: Scene;
  model: CorrespondenceModel;
  change(part: Partial<Scene>): void;
}): JSX.Element {
  const { scene, model, change } = props;
  const reach = gridReach(model.settings);
  return (
    <>
      <Select
        label="Pattern"
        value={scene.pattern}
        choices={PATTERN_NAMES.map((name) => [name, PATTERN_WORDS[name]])}
        onChange={(pattern) => change({ pattern })}
      />
      <Select
        label="Contrast"
        value={String(scene.correlation)}
        choices={CONTRASTS}
        onChange={(sign) => change({ correlation: Number(sign) })}
      />
      <Slider
        label="Displacement"
        hint="positive is farther, or rightward"
        shown={`${scene.displacement} px`}
        {...{ value: scene.displacement, min: -reach, max: reach, step: model.settings.spacing }}
        onChange={(displacement) => change({ displacement })}
      />
      <button type="button" onClick={() => change({ seed: scene.seed + 1 })}>
        New random pattern
      </button>
    </>
  );
}

function PictureControls({
  pictures: { files },
  load,
}: {
  pictures: Pictures;
  load(files?: File[]): void;
}): JSX.Element {
  return (
    <>
      <p>
        Left or first: {files[0]?.name}
        <br />
        Right or second: {files[1]?.name}
      </p>
      <div class="row">
        <button type="button" onClick={() => load(files.toReversed())}>
          Swap them
        </button>
        <button type="button" onClick={() => load()}>
          Use a generated stimulus
        </button>
      </div>
    </>
  );
}

export function CorrespondencePage({ shown }: { shown: boolean }): JSX.Element {
  const [view, setView] = useState<(typeof VIEWS)[number][0]>("stages");
  const [scene, setScene] = useState(FIRST_SCENE);
  const [loaded, load] = usePictures();
  // The task always runs on generated stimuli, whose answer is known.
  const pictures = view === "task" ? undefined : loaded;
  const preset = pictures ? "pictures" : "standard";
  const models = useMemo(() => modelsFor(preset), [preset]);
  const { system } = scene;
  const model = models[system];
  const [channel, setChannel] = useState(() => middleChannel(model.channels));
  const generated = useMemo(() => sceneImages(scene, model), [scene, model]);
  const files = useMemo(
    () => pictures?.files ?? (view === "maps" ? asFiles(generated) : []),
    [pictures, generated, view],
  );
  const images = pictures ? pictures.retina : generated;
  const change = (part: Partial<Scene>): void => setScene({ ...scene, ...part });
  const loadSorted = (chosen: File[]): Promise<void> =>
    load(chosen.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })));
  useDroppedFiles(shown, loadSorted);
  return (
    <>
      <div class="side">
        <Select label="System" value={system} choices={SYSTEMS} onChange={(next) => change({ system: next })} />
        {pictures ? <PictureControls {...{ pictures, load }} /> : <StimulusControls {...{ scene, model, change }} />}
        {view === "stages" && (
          <Select
            label="Channel"
            hint="its period and orientation, for the detailed figures"
            value={String(channel)}
            choices={model.channels.map((each, i) => [String(i), channelName(each)])}
            onChange={(index) => setChannel(Number(index))}
          />
        )}
        {view !== "task" && (
          <>
            <h2>Your own images</h2>
            <FileChoice multiple label="Drop or choose two: PNG, JPEG or PGM" onFiles={loadSorted} />
            <div class="row">
              <button type="button" onClick={() => load(examplePair(system))}>
                Example scene (simulated)
              </button>
            </div>
          </>
        )}
      </div>
      <div class="view">
        <h1>Stereo and motion correspondence</h1>
        <Tabs value={view} choices={VIEWS} onChange={(next) => setView(next)} />
        {view === "stages" && <Alert message={pictures?.error} />}
        {view === "stages" && images && shown && (
          <Stages
            {...{ images, models, system, channel }}
            trueDisplacement={pictures ? undefined : scene.displacement}
          />
        )}
        <div hidden={view !== "task"}>
          <Task {...{ scene, model }} />
        </div>
        {view === "maps" && <DenseMaps {...{ system, files }} />}
      </div>
    </>
  );
}
