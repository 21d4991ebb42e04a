import { expect, it } from "vitest";
import { normal } from "../../src/bayes/distributions.ts";
import { noisesOf } from "../../src/bayes/spread.ts";

const world = { scene: { v: { range: [-4, 4] } }, cues: { seen: ({ v }) => normal(v, 1) } };

it.each([
  [{ v: undefined }, /cue "seen".*give "v".*undefined.*stimulus field/],
  [{ speed: 1 }, /cue "seen".*"speed".*give "v".*such as \{ v:/],
])("a cue that is shown %o is told which variable it lacks", (scene, message) => {
  expect(() => noisesOf(world, { seen: scene })).toThrow(message);
});
