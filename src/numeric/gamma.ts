import stdlibDigamma from "@stdlib/math-base-special-digamma";
import gammaln from "@stdlib/math-base-special-gammaln";

export const logGamma: (x: number) => number = gammaln;
export const digamma: (x: number) => number = stdlibDigamma;
