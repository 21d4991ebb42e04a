/** Viewing geometry for small angles. Lengths are in cm. */
import { RADIANS } from "../../numeric/elementary.ts";

const ARCMINUTES = 10800 / Math.PI;

/** In arcmin. It falls with the square of distance. */
export function disparityOf(depth: number, distance: number, interocular: number): number {
  return (ARCMINUTES * interocular * depth) / (distance * distance);
}

/** In arcmin/s, for an object that turns at `rotation` rad/s. It falls with distance. */
export function velocityOf(depth: number, distance: number, rotation: number): number {
  return (ARCMINUTES * rotation * depth) / distance;
}

/** In degrees. */
export function vergenceOf(distance: number, interocular: number): number {
  return interocular / distance / RADIANS;
}
