/** Stands in for a costly function that is asked for many times, by quartics that are refined where they are used. */

interface Cell {
  from: number;
  to: number;
  /** At five even nodes. */
  values: number[];
  /** Set once the cell has been checked: its two halves, each of which is `trusted` if the check passed. */
  halves?: [Cell, Cell];
  trusted: boolean;
}

const TOLERANCE = 2e-5;
const NARROWEST = 1e-11;

/** Newton's forward formula, with `s` in steps from the first node. */
function quartic(y: number[], s: number): number {
  const second = y[2] - 2 * y[1] + y[0];
  const third = y[3] - 3 * y[2] + 3 * y[1] - y[0];
  const fourth = y[4] - 4 * y[3] + 6 * y[2] - 4 * y[1] + y[0];
  return y[0] + s * (y[1] - y[0] + ((s - 1) / 2) * (second + ((s - 2) / 3) * (third + ((s - 3) / 4) * fourth)));
}

/** `cuts` rise, and mark where `f` has its features. Beyond them, cells of doubling width are added as needed. */
export function interpolate(f: (x: number) => number, cuts: readonly number[]): (x: number) => number {
  const span = cuts[cuts.length - 1] - cuts[0];
  const cellOn = (from: number, to: number): Cell => ({
    from,
    to,
    values: [0, 1, 2, 3, 4].map((k) => f(from + (k * (to - from)) / 4)),
    trusted: false,
  });
  const cells = cuts.slice(1).map((to, i) => cellOn(cuts[i], to));
  const sizes = cells.map(({ values }) => Math.abs(values[2])).sort((a, b) => a - b);
  const typical = sizes[sizes.length >> 1];
  const split = ({ from, to, values }: Cell): [Cell, Cell] => {
    const nine = Array.from({ length: 9 }, (_, k) => (k % 2 ? f(from + (k * (to - from)) / 8) : values[k / 2]));
    const close = (value: number, k: number): boolean =>
      Math.abs(value - quartic(values, k / 2)) <= TOLERANCE * (typical + Math.abs(value));
    const trusted = to - from < NARROWEST * span || nine.every(close);
    return [
      { from, to: (from + to) / 2, values: nine.slice(0, 5), trusted },
      { from: (from + to) / 2, to, values: nine.slice(4), trusted },
    ];
  };
  return (x) => {
    while (x < cells[0].from) cells.unshift(cellOn(2 * cells[0].from - cells[cells.length - 1].to, cells[0].from));
    for (let end = cells[cells.length - 1].to; x > end; end = cells[cells.length - 1].to) {
      cells.push(cellOn(end, 2 * end - cells[0].from));
    }
    let index = 0;
    while (x > cells[index].to) index++;
    let cell = cells[index];
    while (!cell.trusted) {
      cell.halves ??= split(cell);
      cell = cell.halves[x < cell.halves[0].to ? 0 : 1];
    }
    return quartic(cell.values, (4 * (x - cell.from)) / (cell.to - cell.from));
  };
}
