/** The worked observers away from the reference rows, against plain grids written from the textbook formulas. */
import { expect, test } from "vitest";
import { idealDemo } from "../../src/analyses/ideal/catalogue.ts";
import { between, bruteForce, check, logBetween } from "./support.ts";

const RADIANS = Math.PI / 180;
const bell = (error, sd) => Math.exp(-0.5 * (error / sd) ** 2) / sd;
const expectWithin = (found, wanted, allowed = 5e-4 * Math.abs(wanted)) =>
  expect(Math.abs(found - wanted)).toBeLessThan(allowed);

/** The mean and SD along each axis of a two-dimensional midpoint grid. */
function gridMoments(density, [xFrom, xTo, xCount], [yFrom, yTo, yCount]) {
  const sums = [0, 0, 0, 0, 0];
  for (let i = 0; i < xCount; i++) {
    for (let j = 0; j < yCount; j++) {
      const x = xFrom + ((xTo - xFrom) * (i + 0.5)) / xCount;
      const y = yFrom + ((yTo - yFrom) * (j + 0.5)) / yCount;
      const weight = density(x, y);
      sums[0] += weight;
      sums[1] += weight * x;
      sums[2] += weight * y;
      sums[3] += weight * x * x;
      sums[4] += weight * y * y;
    }
  }
  const [, xMean, yMean, xx, yy] = sums.map((sum) => sum / sums[0]);
  return { xMean, yMean, xSd: Math.sqrt(xx - xMean ** 2), ySd: Math.sqrt(yy - yMean ** 2) };
}

test("compression", () => {
  check(
    between(0, 90),
    between(3, 85),
    logBetween(0.003, 0.1),
    logBetween(0.5, 15),
    (compressionSlant, disparitySlant, aspectSd, disparitySd) => {
      const partsAt = (slant) => {
        const cosine = Math.cos(slant * RADIANS);
        const error = Math.cos(compressionSlant * RADIANS) - cosine;
        const logIn = (share, sd) =>
          Math.log(share / sd) - 0.5 * (error / sd) ** 2 - 0.5 * ((slant - disparitySlant) / disparitySd) ** 2;
        return [logIn(0.9, aspectSd), logIn(0.1, Math.sqrt(aspectSd ** 2 + (0.25 * cosine) ** 2))];
      };
      const [circle, ellipse] = [0, 1].map((part) => bruteForce((slant) => partsAt(slant)[part], 0, 90, 4500));
      const pCircle = 1 / (1 + Math.exp(ellipse.logMass - circle.logMass));
      const { values } = idealDemo("compression").solve({ compressionSlant, disparitySlant, aspectSd, disparitySd });
      expectWithin(values.pCircle, pCircle, 5e-4 * pCircle + 1e-300);
      expectWithin(values.mean, pCircle * circle.mean + (1 - pCircle) * ellipse.mean);
      const logAt = (slant) =>
        Math.log(partsAt(slant).reduce((sum, log) => sum + Math.exp(log - Math.max(circle.peak, ellipse.peak)), 0));
      expect(logAt(values.map)).toBeGreaterThan(bruteForce(logAt, 0, 90, 4500).peak - 1e-4);
    },
    25,
  );
});

test("disambiguation", () => {
  check(
    between(1, 25),
    between(45, 220),
    between(0.8, 1.25),
    logBetween(0.5, 4),
    (depth, distance, error, disparitySd) => {
      const [stereo, motion] = [(10800 / Math.PI) * 6.2, (10800 / Math.PI) * 0.1];
      const [disparity, velocity] = [(stereo * depth) / distance ** 2, (error * motion * depth) / distance];
      const density = (z, d) =>
        bell((stereo * z) / (d * d) - disparity, disparitySd) *
        bell((motion * z) / d - velocity, 1) *
        bell(d - 100, 30);
      const wanted = gridMoments(density, [0, 30, 1200], [20, 250, 600]);
      const { values } = idealDemo("disambiguation").solve({ disparity, velocity, disparitySd });
      expectWithin(values.depthMean, wanted.xMean);
      expectWithin(values.distanceMean, wanted.yMean);
      expectWithin(values.depthSd, wanted.xSd, 1e-3 * wanted.xSd);
      expectWithin(values.distanceSd, wanted.ySd, 1e-3 * wanted.ySd);
    },
    10,
  );
});

test("skew", () => {
  check(
    between(-90, 90),
    between(15, 65),
    between(5, 65),
    logBetween(1.5, 6),
    (spin, stereoSlant, figureSlant, axisSd) => {
      const { values } = idealDemo("skew").solve({ spin, stereoSlant, figureSlant, axisSd });
      const project = (slant, turn) =>
        Math.atan2(Math.sin(turn * RADIANS), Math.cos(slant * RADIANS) * Math.cos(turn * RADIANS)) / RADIANS;
      const miss = (angle) => angle - 180 * Math.round(angle / 180);
      let [rowSlant, angles] = [Number.NaN, []];
      const density = (slant, tilt) => {
        if (slant !== rowSlant)
          [rowSlant, angles] = [slant, Array.from({ length: 360 }, (_, k) => project(slant, k / 2))];
        let sum = 0;
        for (let k = 0; k < 360; k++) {
          const squares =
            miss(tilt + angles[k] - values.axis1) ** 2 + miss(tilt + angles[(k + 180) % 360] - values.axis2) ** 2;
          if (squares < 400 * axisSd ** 2) sum += Math.exp((-0.5 * squares) / axisSd ** 2);
        }
        return sum * bell(slant - stereoSlant, 5) * bell(tilt - 90, 8);
      };
      const wanted = gridMoments(density, [0, 80, 100], [45, 135, 90]);
      expectWithin(values.slantMean, wanted.xMean, 0.02);
      expectWithin(values.tiltMean, wanted.yMean, 0.02);
    },
    8,
  );
});
