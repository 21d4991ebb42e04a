/**
 * Adds motor noise to a density. The density is replaced by polynomials on pieces that halve until they fit, and only
 * near the responses asked about. Pieces lie on one dyadic grid, so different stimuli ask for the same positions.
 */
import { fastNormalCdf, fastNormalPdf } from "../../numeric/normal.ts";

/** Where a density may have a peak, which no piece may step over. */
export interface Bump {
  centre: number;
  sd: number;
}

const DEGREE = 12;
const NODES = Array.from({ length: DEGREE + 1 }, (_, i) => Math.sin((Math.PI * (2 * i - DEGREE)) / (2 * DEGREE)));
const endHalved = (i: number): number => (i === 0 || i === DEGREE ? 0.5 : 1);

/** By degree and node: from values to Chebyshev coefficients. */
const TO_CHEBYSHEV = NODES.map((_, n) =>
  NODES.map((node, i) => (2 / DEGREE) * endHalved(i) * endHalved(n) * Math.cos(n * Math.acos(node))),
);
/** Clenshaw-Curtis weights. */
const WEIGHTS = NODES.map((_, i) =>
  TO_CHEBYSHEV.reduce((sum, row, n) => sum + (n % 2 ? 0 : (2 * row[i]) / (1 - n * n)), 0),
);

/** By power and node: from values to the coefficients of powers. */
const TO_POWERS = ((): number[][] => {
  const polynomials = [0, 1].map((n) => NODES.map((_, power): number => (power === n ? 1 : 0)));
  for (let n = 2; n <= DEGREE; n++) {
    polynomials.push(NODES.map((_, power) => 2 * (polynomials[n - 1][power - 1] ?? 0) - polynomials[n - 2][power]));
  }
  return NODES.map((_, power) =>
    NODES.map((_, i) => polynomials.reduce((sum, polynomial, n) => sum + polynomial[power] * TO_CHEBYSHEV[n][i], 0)),
  );
})();

/** The widest piece on a bump, in its SDs. */
const WIDEST = 4;
const TOLERANCE = 2e-3;
/** The most halvings below the narrowest bump. */
const FINEST = 2 ** -14;

function weigh(weights: number[], values: number[]): number {
  let total = 0;
  for (let i = 0; i <= DEGREE; i++) total += weights[i] * values[i];
  return total;
}

class Piece {
  lower: Piece | undefined = undefined;
  upper: Piece | undefined = undefined;
  values: number[] | undefined = undefined;
  private powers: number[] | undefined = undefined;

  constructor(
    readonly from: number,
    readonly to: number,
  ) {}

  /** The integral over the piece of its polynomial times a normal density. */
  blur(values: number[], mean: number, sd: number): number {
    const half = (this.to - this.from) / 2;
    const centre = (mean - this.from) / half - 1;
    const spread = sd / half;
    let total = 0;
    if (spread > 0.5) {
      for (let i = 0; i <= DEGREE; i++) total += WEIGHTS[i] * values[i] * fastNormalPdf((NODES[i] - centre) / spread);
      return total / spread;
    }
    // Moments of a truncated normal distribution, by parts. The recurrence would lose digits on a wide one.
    this.powers ??= TO_POWERS.map((row) => weigh(row, values));
    const { powers } = this;
    const low = (-1 - centre) / spread;
    const high = (1 - centre) / spread;
    let atLow = spread * fastNormalPdf(low);
    const atHigh = spread * fastNormalPdf(high);
    let moment = centre < 0 ? fastNormalCdf(-low) - fastNormalCdf(-high) : fastNormalCdf(high) - fastNormalCdf(low);
    let previous = 0;
    for (let power = 0; power <= DEGREE; power++) {
      total += powers[power] * moment;
      const next = centre * moment + power * spread * spread * previous + atLow - atHigh;
      previous = moment;
      moment = next;
      atLow = -atLow;
    }
    return total;
  }
}

/** The density of a draw from `density` plus normal noise. `bumps` bound its support, to `reach` SDs. */
export function blurred(
  density: (position: number) => number,
  bumps: readonly Bump[],
  sd: number,
  floor: number,
  reach: number,
): (response: number) => number {
  const narrowest = Math.min(bumps[0].sd, bumps[1].sd);
  const first = Math.min(bumps[0].centre - reach * bumps[0].sd, bumps[1].centre - reach * bumps[1].sd);
  const last = Math.max(bumps[0].centre + reach * bumps[0].sd, bumps[1].centre + reach * bumps[1].sd);
  const unit = WIDEST * narrowest;
  const span = 2 ** Math.ceil(Math.log2((last - first) / unit));
  const origin = span * Math.floor(first / unit / span);
  const root = new Piece(origin, origin + 2 * span);
  const noise = Math.max(sd / unit, 1e-12);

  const fit = ({ from, to }: Piece): number[] | undefined => {
    const width = (to - from) * unit;
    for (const bump of bumps) {
      const near = from * unit < bump.centre + 4 * bump.sd && to * unit > bump.centre - 4 * bump.sd;
      if (near && width > 1.5 * WIDEST * bump.sd) return undefined;
    }
    const values = NODES.map((node) => density((from + ((to - from) * (node + 1)) / 2) * unit));
    const error = Math.abs(weigh(TO_CHEBYSHEV[DEGREE], values)) + Math.abs(weigh(TO_CHEBYSHEV[DEGREE - 1], values));
    const scale = Math.max(Math.min(...values), 0) + 0.01 * Math.max(...values) + floor;
    // Noise spreads the error of a piece that is narrower than itself.
    return error > TOLERANCE * scale * Math.max(1, sd / width) && to - from > FINEST ? undefined : values;
  };

  const integrate = (piece: Piece, mean: number, from: number, to: number): number => {
    if (piece.to < from || piece.from > to) return 0;
    if (!piece.lower) piece.values ??= fit(piece);
    if (piece.values) return piece.blur(piece.values, mean, noise);
    piece.lower ??= new Piece(piece.from, (piece.from + piece.to) / 2);
    piece.upper ??= new Piece(piece.lower.to, piece.to);
    return integrate(piece.lower, mean, from, to) + integrate(piece.upper, mean, from, to);
  };

  return (response) => {
    const from = Math.max(response - reach * sd, first) / unit;
    const to = Math.min(response + reach * sd, last) / unit;
    return from <= to ? Math.max(integrate(root, response / unit, from, to), 0) : 0;
  };
}
