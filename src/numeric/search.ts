/** A root of `f` between two points where its signs differ, by the Illinois form of false position. */
export function findRoot(f: (x: number) => number, from: number, to: number, tolerance = 1e-10): number {
  let [a, b] = [from, to];
  let [fa, fb] = [f(a), f(b)];
  if (fa === 0) return a;
  if (fa * fb > 0) return Number.NaN;
  const closeEnough = tolerance * Math.abs(to - from);
  for (let iteration = 0; iteration < 200 && fb !== 0 && Math.abs(b - a) > closeEnough; iteration++) {
    const secant = b - (fb * (b - a)) / (fb - fa);
    // Bisecting now and then bounds the cost on steps and infinities.
    const x = (secant - a) * (secant - b) < 0 && iteration % 4 !== 3 ? secant : (a + b) / 2;
    const fx = f(x);
    if (fx * fb < 0) [a, fa] = [b, fb];
    else fa /= 2;
    [b, fb] = [x, fx];
  }
  return b;
}

const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** Where a function with one peak on an interval is highest, by golden section. */
export function findPeak(f: (x: number) => number, from: number, to: number, tolerance = 1e-7): number {
  let [a, b] = [from, to];
  let [left, right] = [b - GOLDEN * (b - a), a + GOLDEN * (b - a)];
  let [atLeft, atRight] = [f(left), f(right)];
  for (let width = 1; width > tolerance; width *= GOLDEN) {
    if (atLeft >= atRight) {
      [b, right, atRight] = [right, left, atLeft];
      left = b - GOLDEN * (b - a);
      atLeft = f(left);
    } else {
      [a, left, atLeft] = [left, right, atRight];
      right = a + GOLDEN * (b - a);
      atRight = f(right);
    }
  }
  return (a + b) / 2;
}
