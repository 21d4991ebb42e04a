/**
 * Adaptive interpolation of a log density along one variable, by quartics on panels of five even nodes.
 * In logs a normal peak is a parabola, so it shows from any distance and is exact however narrow it is.
 */

import { InputError } from "../support/errors.ts";
import { quickExp } from "./quick-exp.ts";

export interface TraceSettings {
  /** The variable, for errors. */
  name: string;
  from: number;
  to: number;
  logWidth: number;
  /** Blocks of eight steps in the first scan. */
  blocks: number;
  /** The most blocks to scan while the density has been zero everywhere. */
  mostBlocks: number;
  /** The share of the mass that one panel may get wrong. */
  tolerance: number;
  /** Heavy tails, whose peak can stand far above what a coarse scan shows. */
  spiky: boolean;
}

/** A panel's record: its start, its width, five log densities, then these. */
export const VALUES = 2;
export const ERROR = 7;
const TOP = 8;
const CEILING = 9;
const BREADTH = 10;
const MASS = 11;
const DOUBT = 12;
export const STRIDE = 13;

/** Above this error in the log, a panel's quartic may overshoot, and straight lines are used instead. */
export const RESOLVED = 0.5;
/** The largest error of a quartic through five even nodes, over their fifth difference. */
const ERROR_PER_DIFFERENCE = 0.03;
/** How many times its estimated error a panel may hide. */
const CAUTION = 8;
const SPIKE_HEIGHT = 40;
const MOST_PANELS = 10_000;
const NARROWEST = 2 ** -44;
/** Where, in steps, a block is checked off its grid, which exposes a period that fits the grid. */
const OFF_GRID = 3.618034;
const OFF_GRID_WEIGHTS = [0, 1, 2, 3, 4, 5, 6, 7, 8].map((node, _, nodes) =>
  nodes.reduce((weight, other) => (other === node ? weight : (weight * (OFF_GRID - other)) / (node - other)), 1),
);
const MIDDLE_FIRST = [4, 3, 5, 2, 6, 1, 7, 8];
/** An integral whose mass is e⁻ᵈ of its rival's has its tolerance raised e^(RELAXATION d) times, up to LOOSEST. */
const RELAXATION = 0.7;
const LOOSEST = 0.3;
const NONE = Number.NEGATIVE_INFINITY;

export interface LogFunction {
  /** Far below `highest`, the value may be less accurate. */
  logAt(x: number, highest: number): number;
  /** After a scan that found only zeros: whether a closer one is sure to do no better. */
  ruledOut?(): boolean;
}

function fifthDifference(y: number[], at: number): number {
  return Math.abs(y[at + 5] - y[at] + 5 * (y[at + 1] - y[at + 4]) + 10 * (y[at + 3] - y[at + 2]));
}

/** Reusable workspace. After `run`, `panels` holds `size / STRIDE` records, in no order. */
export class Trace {
  readonly panels: number[] = [];
  size = 0;
  /** The highest log density seen; masses are relative to it. */
  private peak = NONE;
  private readonly nodes = [0.5, 0, 0, 0, 0, 0, 0, 0, 0];

  /** The highest log density that matters, here or to the outer integrals. */
  private highest = NONE;
  private rival = NONE;

  /** `rival` is the highest log mass among this integral's fellows. One that is far lower needs fewer digits. */
  run(f: LogFunction, settings: TraceSettings, rival = NONE): void {
    this.rival = rival;
    this.highest = rival - settings.logWidth;
    let { blocks } = settings;
    while (!this.scan(f, settings, blocks) && blocks < settings.mostBlocks) blocks = 2 * blocks + 1;
    if (this.peak === NONE && settings.mostBlocks > blocks && !f.ruledOut?.())
      this.scan(f, settings, settings.mostBlocks);
    for (let worst = this.worstPanel(settings); worst >= 0; worst = this.worstPanel(settings)) {
      const { panels, nodes } = this;
      const start = panels[worst];
      const width = panels[worst + 1];
      for (let k = 0; k < 5; k++) nodes[2 * k] = panels[worst + VALUES + k];
      for (let k = 1; k < 8; k += 2) nodes[k] = this.read(f, start + (k * width) / 8);
      this.addBlock(worst, start, width, settings);
    }
  }

  private read(f: LogFunction, x: number): number {
    const value = f.logAt(x, this.highest);
    if (value > this.highest) this.highest = value;
    return value;
  }

  /** False if a node off the grid shows something that the grid does not. */
  private scan(f: LogFunction, settings: TraceSettings, blocks: number): boolean {
    const { nodes } = this;
    const { from, to } = settings;
    const width = (to - from) / blocks;
    // The ends are read from just inside, since noise that grows with the stimulus is often zero at one.
    const inset = (to - from) * NARROWEST;
    this.size = 0;
    this.peak = NONE;
    let fooled = false;
    nodes[8] = this.read(f, from + inset);
    for (let block = 0; block < blocks; block++) {
      const start = from + block * width;
      nodes[0] = nodes[8];
      for (let i = 0; i < 8; i++) {
        const k = MIDDLE_FIRST[i];
        nodes[k] = this.read(f, Math.min(start + (k * width) / 8, to - inset));
      }
      this.size += STRIDE;
      this.addBlock(this.size - STRIDE, start, width, settings);
      if (block === blocks >> 1) fooled = this.misses(this.read(f, start + (OFF_GRID * width) / 8), settings);
    }
    return !fooled;
  }

  private misses(offGrid: number, { tolerance }: TraceSettings): boolean {
    const { nodes, panels, size } = this;
    let miss = offGrid;
    for (let k = 0; k < 9; k++) miss -= OFF_GRID_WEIGHTS[k] * nodes[k];
    const expected = panels[size - STRIDE + ERROR] + panels[size - 2 * STRIDE + ERROR];
    return Math.abs(miss) > CAUTION * (expected + tolerance) + 1e-13 * Math.abs(nodes[0] + nodes[8]);
  }

  /** Files the nine nodes as two panels: one at `slot`, and one at the end. */
  private addBlock(slot: number, start: number, width: number, settings: TraceSettings): void {
    const { nodes, panels } = this;
    const second = this.size;
    this.size += STRIDE;
    while (panels.length < this.size) panels.push(0.5);
    const left = ERROR_PER_DIFFERENCE * Math.max(fifthDifference(nodes, 0), fifthDifference(nodes, 1) / 2);
    const right = ERROR_PER_DIFFERENCE * Math.max(fifthDifference(nodes, 3), fifthDifference(nodes, 2) / 2);
    panels[slot] = start;
    panels[second] = start + width / 2;
    panels[slot + 1] = panels[second + 1] = width / 2;
    panels[slot + ERROR] = left;
    panels[second + ERROR] = right;
    this.describe(slot, 0, settings);
    this.describe(second, 4, settings);
    const top = Math.max(panels[slot + TOP], panels[second + TOP]);
    if (top > this.peak) {
      this.peak = top;
      for (let at = 0; at < this.size; at += STRIDE) this.weigh(at);
    } else {
      this.weigh(slot);
      this.weigh(second);
    }
  }

  /** Copies a panel's nodes, and bounds how high the density may rise between them. */
  private describe(at: number, first: number, { from, to, tolerance, spiky }: TraceSettings): void {
    const { nodes, panels } = this;
    let top = NONE;
    let bottom = Number.POSITIVE_INFINITY;
    let bend = 0;
    for (let k = 0; k < 5; k++) {
      const y = nodes[first + k];
      panels[at + VALUES + k] = y;
      if (y > top) top = y;
      if (y < bottom && y > NONE) bottom = y;
      if (k > 1) bend = Math.max(bend, 2 * nodes[first + k - 1] - y - nodes[first + k - 2]);
    }
    // A zero among the nodes leaves the error infinite or undefined.
    const smooth = panels[at + ERROR] < Number.POSITIVE_INFINITY;
    const error = smooth ? Math.max(0, panels[at + ERROR] - 4e-15 * Math.abs(top)) : 1 + Math.max(0, top - bottom);
    let rise = CAUTION * error + (smooth ? bend / 8 : 0);
    // A cliff at the low end of a slope gives a large error, yet hides nothing.
    const middle = nodes[first + 2];
    const falls = (nodes[first] - nodes[first + 1]) * (nodes[first + 3] - nodes[first + 4]) > 0;
    if (falls && (top === nodes[first] || top === nodes[first + 4])) rise = Math.min(rise, 2 * (top - middle) + 1);
    if (spiky && error > 0.005) rise += SPIKE_HEIGHT;
    const settled = error < tolerance || top === NONE || panels[at + 1] < (to - from) * NARROWEST;
    panels[at + ERROR] = error;
    panels[at + TOP] = top;
    panels[at + CEILING] = settled ? NONE : top + rise;
    panels[at + BREADTH] = panels[at + 1] / (1 + Math.sqrt(Math.max(0, top - bottom)) / 2);
  }

  /** A rough mass, and how much of it is in doubt. */
  private weigh(at: number): void {
    const { panels, peak } = this;
    const height = panels[at + TOP] - peak;
    const ceiling = panels[at + CEILING] - peak;
    panels[at + MASS] = height > -8 ? panels[at + BREADTH] * quickExp(height) : 0;
    const reach = ceiling > 0 ? 1 / quickExp(-Math.min(ceiling, 39)) : ceiling > -40 ? quickExp(ceiling) : 0;
    panels[at + DOUBT] = panels[at + BREADTH] * reach * Math.min(panels[at + ERROR], 1);
  }

  /** The panel to split next, or -1 when all are good enough. */
  private worstPanel({ name, tolerance }: TraceSettings): number {
    const { panels, size } = this;
    let total = 0;
    let worst = 0;
    for (let at = 0; at < size; at += STRIDE) {
      total += panels[at + MASS];
      if (panels[at + DOUBT] > panels[worst + DOUBT]) worst = at;
    }
    if (!(panels[worst + DOUBT] > tolerance * total)) return -1;
    if (this.rival > NONE && panels[worst + DOUBT] < LOOSEST * total) {
      const lead = this.rival - this.peak - Math.log(total);
      if (panels[worst + DOUBT] * quickExp(-RELAXATION * Math.max(lead, 0)) < tolerance * total) return -1;
    }
    if (size <= MOST_PANELS * STRIDE) return worst;
    throw new InputError(
      `Variable "${name}" needs too many nodes: the density along it is too rough. Check that no part of the model draws random numbers, or raise the tolerance.`,
    );
  }
}
