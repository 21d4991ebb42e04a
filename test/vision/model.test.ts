import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createBesselTable, lookUpBessel, scaledBesselI0 } from "../../src/numeric/bessel.ts";
import { dot } from "../../src/numeric/elementary.ts";
import { createRandom } from "../../src/numeric/random.ts";
import { complexCells, simpleCellRates } from "../../src/vision/cells.ts";
import { receptiveFields } from "../../src/vision/channels.ts";
import { matchLogLikelihoodRatio, matchPrior, matchProbability } from "../../src/vision/match.ts";
import { createCorrespondenceModel, runCorrespondence } from "../../src/vision/model.ts";
import { peakIndex } from "../../src/vision/readout.ts";
import { makeStimulusPair } from "../../src/vision/stimulus.ts";

const PRIOR = { priorWidth: 7, priorHeight: 0.3 };
const image = (data) => ({ width: 128, height: 128, data });
const expectWithin = (actual, expected, tolerance = 1e-5) => {
  expect(actual).toHaveLength(expected.length);
  for (const [i, value] of expected.entries()) expect(Math.abs(actual[i] - value), `item ${i}`).toBeLessThan(tolerance);
};

function lehmerImage(seed) {
  let state = seed;
  return Float64Array.from({ length: 128 * 128 }, () => {
    state = (16807 * state) % 2147483647;
    return Math.sqrt(12) * (state / 2147483647 - 0.5);
  });
}

function runCheck(system, correlation) {
  const model = createCorrespondenceModel({ system });
  const { noise } = model.settings;
  const [pattern, first, second] = [1, 20001, 7654321].map(lehmerImage);
  const shifted = (i) => pattern[(i & ~127) + ((i - 8) & 127)];
  return runCorrespondence(
    [
      image(first.map((n, i) => pattern[i] + noise * n)),
      image(second.map((n, i) => correlation * shifted(i) + noise * n)),
    ],
    model,
  );
}

describe("values from independent implementations", () => {
  test("channel gains", () => {
    const gains = createCorrespondenceModel()
      .channels.filter(({ orientation }) => orientation === 0)
      .map(({ gain }) => gain);
    expectWithin(gains, [22.28367, 63.03538, 154.56135, 386.9592]);
  });

  test("the prior", () => {
    const priors = [0, 4, 8, 12, 16, 24, 32].map((distance) => matchPrior(distance, PRIOR));
    expectWithin(priors, [0.3, 0.274628, 0.15424, 0.068472, 0.032538, 0.01022, 0.004363]);
  });

  test.each([
    [1, 2, 1, 0.015, 0, 3.917066, 0.955628],
    [1, 1.97, 1, 0.015, 8, 2.885932, 0.765703],
    [1, 1.9, 1, 0.015, 8, -7.294464, 0.000124],
    [0.01, 0.03, 0.000225, 0.015, 4, 0.084631, 0.291805],
    [20, 40.002, 100, 0.0015, 8, 9.650921, 0.999647],
  ])("a local match with a = %d, m = %d", (monocular, binocular, variance, noise, distance, ...expected) => {
    const evidence = { monocular, binocular, variance, noise };
    expectWithin(
      [matchLogLikelihoodRatio(evidence), matchProbability(evidence, matchPrior(distance, PRIOR))],
      expected,
    );
  });

  test.each([
    ["stereo", 1, [0.049291, 0.062091, 0.982969, 8, 1.026619, -0.28565]],
    ["motion", 1, [0.044549, 0.073208, 0.201995, 8, 1.02317, -0.286889]],
    ["stereo", -1, [0.00172, 0.007045, 0, 0, 1.026619, -0.28565]],
    ["motion", -1, [0.008613, 0.014414, 0.007389, 2.457516, 1.02317, -0.286889]],
  ])("the whole model: %s, correlation %d", (system, correlation, expected) => {
    const { profile, estimate, responses } = runCheck(system, correlation);
    const centre = 2 * (7 * 81 + 40);
    expectWithin(
      [profile[6], profile[8], profile[10], estimate, ...responses[0].subarray(centre, centre + 2)],
      expected,
    );
  });

  test("each orientation's vote", () => {
    const { orientations } = runCheck("motion", -1);
    expect(orientations.map(({ estimate }) => estimate)).toEqual([16, -4, -12, 4, 0, 8]);
    expectWithin(
      orientations.map(({ weight }) => weight),
      [0.145249, 0.1249, 0.109569, 0.134162, 0.183977, 0.120665],
    );
  });

  test("the scaled Bessel function, against SciPy's i0e", () => {
    const points = [0, 0.013, 1, 7.77, 31.99, 32, 1e8];
    const expected = [
      1.0, 0.987125839765496, 0.46575960759364043, 0.14561744341476934, 0.07081534437489721, 0.0708041893112456,
      3.989422809001105e-5,
    ];
    const table = createBesselTable();
    for (const bessel of [scaledBesselI0, (t) => lookUpBessel(table, t)])
      expectWithin(
        points.map((t, i) => bessel(t) / expected[i]),
        points.map(() => 1),
        2e-8,
      );
  });
});

describe("the fast paths equal the definitions", () => {
  const geometries = fc.record({
    size: fc.constant(64),
    sites: fc.constantFrom(3, 5, 7),
    spacing: fc.constantFrom(1, 2, 3, 4, 5),
    periods: fc.constantFrom([4, 30], [9, 96]),
    orientations: fc.constantFrom(1, 4),
    system: fc.constantFrom("stereo", "motion"),
    noise: fc.constantFrom(0.001, 0.05, 2),
  });
  const stimuli = fc.record({
    pattern: fc.constantFrom("narrow-1d", "broad-2d", "dots"),
    correlation: fc.constantFrom(1, -1),
    displacement: fc.integer({ min: -6, max: 6 }),
  });
  const forAnyRun = (check) =>
    fc.assert(
      fc.property(geometries, stimuli, (settings, stimulus) => {
        const images = makeStimulusPair({ ...stimulus, size: 64, noise: settings.noise }, createRandom(3));
        check(runCorrespondence(images, createCorrespondenceModel(settings)));
      }),
      { seed: 1, numRuns: 25 },
    );

  test("a simple cell's rate is its rectified field times the image", () =>
    forAnyRun((stages) => {
      const channel = stages.channels.length - 1;
      const { even, odd } = receptiveFields(stages.channels[channel], 64);
      const { sites, spacing } = stages.settings;
      // The top right site.
      const shift = (sites >> 1) * spacing;
      const seen = stages.images[1].data.map((_, i, all) => all[((((i >> 6) - shift) & 63) << 6) + ((i + shift) & 63)]);
      const rates = Object.values(simpleCellRates(stages, channel)[1]).map((cells) => cells[sites - 1]);
      const linear = [even, odd].map(({ data }) => dot(data, seen));
      expectWithin(
        rates,
        linear.flatMap((value) => [Math.max(0, value), Math.max(0, -value)]),
        1e-9,
      );
    }));

  test("a channel's profile is the mean probability of all its complex cells", () =>
    forAnyRun((stages) => {
      for (const channel of [0, stages.channels.length - 1]) {
        const cells = complexCells(stages, channel);
        const means = stages.displacements.map((shift) => {
          const own = cells.filter(({ dx }) => dx === shift);
          return own.reduce((sum, { probability }) => sum + probability, 0) / own.length;
        });
        expectWithin(stages.channelProfiles[channel], means, 1e-7);
      }
    }));
});

test("a channel has 729 stereo or 6,561 motion cells", () => {
  expect(["stereo", "motion"].map((system) => complexCells(runCheck(system, 1), 0).length)).toEqual([729, 6561]);
});

test("blank images leave every cell at its prior, and give no displacement", () => {
  const blank = image(new Float64Array(128 * 128));
  const { profile, displacements, estimate } = runCorrespondence([blank, blank]);
  expectWithin(
    profile,
    displacements.map((shift) => matchPrior(Math.abs(shift), PRIOR)),
    1e-12,
  );
  expect(estimate).toBe(0);
});

test("a tie goes to the smaller displacement, then to the negative one", () => {
  expect(
    [
      [1, 0, 0, 1, 0],
      [0, 1, 0, 1, 0],
      [0, 0, 0, 0, 0],
    ].map(peakIndex),
  ).toEqual([3, 1, 2]);
});

test.each([
  [{ size: 100 }, /power of two/],
  [{ sites: 8 }, /odd/],
  [{ sites: 21 }, /wraps round/],
  [{ noise: 0 }, /noise cannot be 0/],
  [{ priorHeight: 1 }, /priorHeight/],
  [{ system: "sterio" }, /Did you mean "stereo"/],
  [{ periods: [2000] }, /sees nothing/],
])("the setting %j is refused", (options, message) => {
  expect(() => createCorrespondenceModel(options)).toThrow(message);
});
