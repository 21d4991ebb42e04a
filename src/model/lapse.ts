import type { Parameter } from "./parameter.ts";

/** The usual declaration of a lapse or guess rate. */
export const LAPSE_RATE: Parameter = { range: [0, 0.5], plausible: [0, 0.06], typical: 0.02 };
