import { normalCdf, normalPdf } from "./normal.ts";
import { splineAt, tabulateSpline } from "./spline.ts";

const REACH = 8.5;
const STEPS_PER_SD = 128;

const cdfTable = tabulateSpline(normalCdf, normalPdf, [-REACH, REACH], STEPS_PER_SD);
const pdfTable = tabulateSpline(normalPdf, (z) => -z * normalPdf(z), [-REACH, REACH], STEPS_PER_SD);

/** For hot loops: smooth, within 1e-11 of `normalCdf`, and exactly 0 or 1 beyond 8.5 SDs. */
export function fastNormalCdf(z: number): number {
  return z <= -REACH ? 0 : z >= REACH ? 1 : splineAt(cdfTable, (z + REACH) * STEPS_PER_SD);
}

/** For hot loops: within 2e-11 of `normalPdf`, and exactly 0 beyond 8.5 SDs. */
export function fastNormalPdf(z: number): number {
  return z <= -REACH || z >= REACH ? 0 : splineAt(pdfTable, (z + REACH) * STEPS_PER_SD);
}
