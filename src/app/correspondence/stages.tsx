import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { crossCorrelationFigures } from "../../analyses/correspondence/correlation-figures.ts";
import { correspondenceStageFigures } from "../../analyses/correspondence/stage-figures.ts";
import type { Figure } from "../../figures/figure.ts";
import { formatNumber } from "../../support/format.ts";
import { stimulusFrames } from "../../vision/frames.ts";
import { type CorrespondenceModel, runCorrespondence } from "../../vision/model.ts";
import type { VisualSystem } from "../../vision/settings.ts";
import type { ImagePair } from "../../vision/stimulus.ts";
import { Figures, Folded } from "../results/figures.tsx";
import { MotionPlayer } from "./picture.tsx";

interface StagesProps {
  images: ImagePair;
  models: Record<VisualSystem, CorrespondenceModel>;
  system: VisualSystem;
  channel: number;
  trueDisplacement?: number;
}

/** One pair through every stage of the model. The slower drawings are made only when unfolded. */
export function Stages({ images, models, system, channel, trueDisplacement }: StagesProps): JSX.Element {
  const [stereo, motion] = useMemo(
    () => [runCorrespondence(images, models.stereo), runCorrespondence(images, models.motion)],
    [images, models],
  );
  const frames = useMemo(() => stimulusFrames(images), [images]);
  const detail = { channel, trueDisplacement };
  const [pair, simple, complex, readOut] = correspondenceStageFigures(system === "stereo" ? stereo : motion, detail);
  const correlation = (): Figure[] => crossCorrelationFigures(images, models[system], detail);
  return (
    <>
      <section class="findings">
        <p role="status">
          The stereo read-out gives <b>{formatNumber(stereo.estimate)} px</b>, and the motion read-out{" "}
          <b>{formatNumber(motion.estimate)} px</b>.
          {trueDisplacement !== undefined && ` The true displacement is ${trueDisplacement} px.`}
        </p>
      </section>
      <Figures figures={[pair, readOut]} />
      <Folded title="Channel responses and match probabilities">{() => <Figures figures={[simple, complex]} />}</Folded>
      <Folded title="The cross-correlation account">{() => <Figures figures={correlation()} />}</Folded>
      <MotionPlayer frames={frames} />
    </>
  );
}
