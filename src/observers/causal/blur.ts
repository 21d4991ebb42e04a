/**
 * Adds motor noise to a density. The density is replaced by polynomials on pieces that halve until they fit, and only
 * near the responses asked about. Pieces lie on one dyadic grid, so different stimuli ask for the same positions,
 * and a small change of a parameter moves none of them.
 */
import { fastNormalCdf, fastNormalPdf } from "../../numeric/fast-normal.ts";

/** Where a density may have a peak, which no piece may step over. */
export interface Bump {
  centre: number;
  sd: number;
}

const DEGREE = 12;
export const PIECE_NODES = Float64Array.from({ length: DEGREE + 1 }, (_, i) =>
  Math.sin((Math.PI * (2 * i - DEGREE)) / (2 * DEGREE)),
);
const endHalved = (i: number): number => (i === 0 || i === DEGREE ? 0.5 : 1);

/** By degree and node: from values to Chebyshev coefficients. */
const TO_CHEBYSHEV = Array.from(PIECE_NODES, (_, n) =>
  PIECE_NODES.map((node, i) => (2 / DEGREE) * endHalved(i) * endHalved(n) * Math.cos(n * Math.acos(node))),
);
/** Clenshaw-Curtis weights. */
const WEIGHTS = PIECE_NODES.map((_, i) =>
  TO_CHEBYSHEV.reduce((sum, row, n) => sum + (n % 2 ? 0 : (2 * row[i]) / (1 - n * n)), 0),
);

/** By power and node: from values to the coefficients of powers. */
const TO_POWERS = ((): Float64Array[] => {
  const polynomials = [0, 1].map((n) => PIECE_NODES.map((_, power): number => (power === n ? 1 : 0)));
  for (let n = 2; n <= DEGREE; n++) {
    polynomials.push(
      PIECE_NODES.map((_, power) => 2 * (polynomials[n - 1][power - 1] ?? 0) - polynomials[n - 2][power]),
    );
  }
  return Array.from(PIECE_NODES, (_, power) =>
    PIECE_NODES.map((_, i) =>
      polynomials.reduce((sum, polynomial, n) => sum + polynomial[power] * TO_CHEBYSHEV[n][i], 0),
    ),
  );
})();

/** The widest piece on a bump, in its SDs. */
const WIDEST = 6;
/** The narrowest piece, in SDs of the narrower bump. */
const FINEST = 1e-4;

/** Writes a density at `middle + half * PIECE_NODES[i]` into `values`. */
export type Sampler = (middle: number, half: number, values: number[]) => void;

const blank = (): number[] => [0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];

function weigh(weights: Float64Array, values: number[]): number {
  let total = 0;
  for (let i = 0; i <= DEGREE; i++) total += weights[i] * values[i];
  return total;
}

/** Either halved or fitted. */
interface Piece {
  lower: Piece | undefined;
  upper: Piece | undefined;
  values: number[] | undefined;
  powers: number[] | undefined;
}

/** The integral over -1..1 of a piece's polynomial times a normal density. */
function blurPiece(piece: Piece, values: number[], mean: number, sd: number): number {
  const perSd = 1 / sd;
  let total = 0;
  if (sd > 0.45) {
    for (let i = 0; i <= DEGREE; i++) total += WEIGHTS[i] * values[i] * fastNormalPdf((PIECE_NODES[i] - mean) * perSd);
    return total * perSd;
  }
  if (!piece.powers) {
    piece.powers = blank();
    for (let power = 0; power <= DEGREE; power++) piece.powers[power] = weigh(TO_POWERS[power], values);
  }
  // Moments of a truncated normal distribution, by parts. The recurrence would lose digits on a wide one.
  const { powers } = piece;
  const low = (-1 - mean) * perSd;
  const high = (1 - mean) * perSd;
  let atLow = sd * fastNormalPdf(low);
  const atHigh = sd * fastNormalPdf(high);
  let moment = mean < 0 ? fastNormalCdf(-low) - fastNormalCdf(-high) : fastNormalCdf(high) - fastNormalCdf(low);
  let previous = 0;
  for (let power = 0; power <= DEGREE; power++) {
    total += powers[power] * moment;
    const next = mean * moment + (power * sd * sd * previous + atLow - atHigh);
    previous = moment;
    moment = next;
    atLow = -atLow;
  }
  return total;
}

export interface Blurring {
  motorSd: number;
  /** The most that a piece's two highest Chebyshev coefficients may sum to, as a share of the density. */
  tolerance: number;
  /** Densities are refined in relative terms down to this. */
  floor: number;
  /** Mass further than this many SDs from a mean is ignored. */
  reach: number;
}

/** The density of a draw from the sampled density plus motor noise. The first two bumps bound its support. */
export function blurred(
  sampler: Sampler,
  bumps: readonly Bump[],
  { motorSd, tolerance, floor, reach }: Blurring,
): (response: number) => number {
  const first = Math.min(bumps[0].centre - reach * bumps[0].sd, bumps[1].centre - reach * bumps[1].sd);
  const last = Math.max(bumps[0].centre + reach * bumps[0].sd, bumps[1].centre + reach * bumps[1].sd);
  const narrowest = Math.min(bumps[0].sd, bumps[1].sd);
  const span = 2 ** Math.ceil(Math.log2(last - first));
  const sd = Math.max(motorSd, 1e-12 * narrowest);
  let root: Piece | undefined;

  const fit = (middle: number, half: number): number[] | undefined => {
    for (const bump of bumps) {
      if (2 * half > WIDEST * bump.sd && Math.abs(middle - bump.centre) < half + 4 * bump.sd) return undefined;
    }
    const values = blank();
    sampler(middle, half, values);
    const error = Math.abs(weigh(TO_CHEBYSHEV[DEGREE], values)) + Math.abs(weigh(TO_CHEBYSHEV[DEGREE - 1], values));
    let least = values[0];
    let most = least;
    for (let i = 1; i <= DEGREE; i++) {
      if (values[i] < least) least = values[i];
      if (values[i] > most) most = values[i];
    }
    // Noise spreads the error of a piece that is narrower than itself.
    const allowed = tolerance * (Math.max(least + 0.01 * most, 0) + floor) * Math.max(1, sd / (2 * half));
    return error > allowed && 2 * half > FINEST * narrowest ? undefined : values;
  };
  const create = (middle: number, half: number): Piece => ({
    lower: undefined,
    upper: undefined,
    values: fit(middle, half),
    powers: undefined,
  });

  const integrate = (piece: Piece, middle: number, half: number, response: number): number => {
    if (piece.values) return blurPiece(piece, piece.values, (response - middle) / half, sd / half);
    const quarter = half / 2;
    let total = 0;
    if (Math.max(response - reach * sd, first) < middle) {
      piece.lower ??= create(middle - quarter, quarter);
      total += integrate(piece.lower, middle - quarter, quarter, response);
    }
    if (Math.min(response + reach * sd, last) >= middle) {
      piece.upper ??= create(middle + quarter, quarter);
      total += integrate(piece.upper, middle + quarter, quarter, response);
    }
    return total;
  };

  const middle = span * (Math.floor(first / span) + 1);
  return (response) => {
    if (response + reach * sd < first || response - reach * sd > last) return 0;
    root ??= create(middle, span);
    return Math.max(integrate(root, middle, span, response), 0);
  };
}
