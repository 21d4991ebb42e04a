export interface QuadratureRule {
  nodes: Float64Array;
  weights: Float64Array;
}

/** The Legendre polynomials of `degree - 1` and `degree`, by the three-term recurrence. */
export function legendrePair(degree: number, x: number): [previous: number, value: number] {
  let previous = 1;
  let value = x;
  for (let n = 2; n <= degree; n++) {
    const next = ((2 * n - 1) * x * value - (n - 1) * previous) / n;
    previous = value;
    value = next;
  }
  return [previous, value];
}

/** The Gauss-Legendre rule on -1..1, nodes ascending, by Newton's method. */
export function gaussLegendre(order: number): QuadratureRule {
  const nodes = new Float64Array(order);
  const weights = new Float64Array(order);
  for (let i = 0; i < order; i++) {
    let x = -Math.cos((Math.PI * (i + 0.75)) / (order + 0.5));
    let slope = 1;
    for (let iteration = 0; iteration < 6; iteration++) {
      const [previous, value] = legendrePair(order, x);
      slope = (order * (x * value - previous)) / (x * x - 1);
      x -= value / slope;
    }
    nodes[i] = x;
    weights[i] = 2 / ((1 - x * x) * slope * slope);
  }
  return { nodes, weights };
}
