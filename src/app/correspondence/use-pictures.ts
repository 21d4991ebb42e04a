import { useState } from "preact/hooks";
import frame1 from "../../../examples/images/simulated-frame1.png?inline";
import frame2 from "../../../examples/images/simulated-frame2.png?inline";
import left from "../../../examples/images/simulated-left.png?inline";
import right from "../../../examples/images/simulated-right.png?inline";
import { decodeImage } from "../../data/images/decode.ts";
import { InputError } from "../../support/errors.ts";
import { retinalPair } from "../../vision/frames.ts";
import type { VisualSystem } from "../../vision/settings.ts";
import type { ImagePair } from "../../vision/stimulus.ts";
import { readBrowserFile } from "../jobs/files.ts";

export interface Pictures {
  files: File[];
  /** The central window that the model sees, unless there is none to be had. */
  retina?: ImagePair;
  error?: string;
}

const EXAMPLES = { stereo: { left, right }, motion: { frame1, frame2 } };

export function examplePair(system: VisualSystem): File[] {
  return Object.entries(EXAMPLES[system]).map(([name, address]) => {
    const bytes = Uint8Array.from(atob(address.split(",")[1]), (character) => character.charCodeAt(0));
    return new File([bytes], `examples/images/simulated-${name}.png`);
  });
}

async function retinaOf(files: File[]): Promise<ImagePair> {
  if (files.length !== 2) throw new InputError("Choose two images together: left and right, or two frames.");
  if (files[0].name === files[1].name) throw new InputError(`Both images are named ${files[0].name}. Rename one.`);
  const [first, second] = (await Promise.all(files.map(readBrowserFile))).map(decodeImage);
  return retinalPair([first, second]);
}

/** The user's own pair, in the order given. */
export function usePictures(): [Pictures | undefined, (files?: File[]) => Promise<void>] {
  const [pictures, setPictures] = useState<Pictures>();
  const load = async (files?: File[]): Promise<void> => {
    try {
      setPictures(files && { files, retina: await retinaOf(files) });
    } catch (error) {
      setPictures({ files: files as File[], error: (error as Error).message });
    }
  };
  return [pictures, load];
}
