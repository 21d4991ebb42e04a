import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { RgbaImage } from "../../vision/image.ts";

/** Milliseconds for each frame: two changes a second, below the three flashes that accessibility guidelines allow. */
export const FRAME_MS = 500;

export const FLICKER_NOTICE =
  "This flickers, most of all with inverted contrast. Do not start it if flashing images affect you.";

export function Picture({ image, label }: { image: RgbaImage; label: string }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(image.data), image.width), 0, 0);
  }, [image]);
  return <canvas ref={canvas} width={image.width} height={image.height} role="img" aria-label={label} />;
}

/** Shows the first frame, then the second, then grey, so that the motion has one direction. Still until started. */
export function MotionPlayer({ frames }: { frames: readonly RgbaImage[] }): JSX.Element {
  const [playing, setPlaying] = useState(false);
  const [step, setStep] = useState(0);
  useEffect(() => {
    if (!playing) return setStep(0);
    const timer = setInterval(() => setStep((earlier) => (earlier + 1) % 3), FRAME_MS);
    return () => clearInterval(timer);
  }, [playing]);
  return (
    <section>
      <h2>Two-frame motion</h2>
      <p class="notice">{FLICKER_NOTICE}</p>
      <div class="screen">{step < 2 && <Picture image={frames[step]} label={`Frame ${step + 1}`} />}</div>
      <div class="row">
        <button type="button" onClick={() => setPlaying(!playing)}>
          {playing ? "Stop" : "Play"}
        </button>
      </div>
    </section>
  );
}
