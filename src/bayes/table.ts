import type { Axis } from "./branches.ts";
import type { Factor, Joint } from "./joint.ts";
import type { LogFunction } from "./trace.ts";

const PLACES = 2 ** 29;

/**
 * For a branch with one axis and normal cues. Posteriors for different measurements visit much the same nodes, so the
 * model is asked once at each, and its priors, means and SDs are kept.
 */
export class Table implements LogFunction {
  private readonly rows = new Map<number, number>();
  /** Each row: the node, the part of the log product that no measurement changes, then each cue's mean and 1 / SD. */
  private readonly cells: number[] = [];
  private readonly measurements: number[] = [];
  private cues: Factor[] = [];
  private source!: LogFunction;
  private joint!: Joint;

  constructor(private readonly axis: Axis) {}

  /** Stands in for `source`, which evaluates `joint` along the axis. */
  serving(source: LogFunction, joint: Joint): LogFunction {
    this.source = source;
    this.joint = joint;
    this.cues = joint.factors.filter(({ variable }) => variable < 0);
    for (let i = 0; i < this.cues.length; i++) this.measurements[i] = this.cues[i].measurement as number;
    return this;
  }

  logAt(x: number, highest: number): number {
    const { axis, cells } = this;
    const key = (((x - axis.from) / (axis.to - axis.from)) * PLACES + 0.5) | 0;
    const row = this.rows.get(key);
    return row !== undefined && cells[row] === x ? this.logIn(row) : this.fill(x, highest, key);
  }

  private logIn(row: number): number {
    const { cells, measurements } = this;
    let squares = 0;
    for (let i = 0; i < measurements.length; i++) {
      const z = (measurements[i] - cells[row + 2 + 2 * i]) * cells[row + 3 + 2 * i];
      squares += z * z;
    }
    return cells[row + 1] - 0.5 * squares;
  }

  ruledOut(): boolean {
    return this.source.ruledOut?.() ?? false;
  }

  private fill(x: number, highest: number, key: number): number {
    const { cells, cues } = this;
    const value = this.source.logAt(x, highest);
    if (!Number.isFinite(value) || !cues.every(({ line }) => line)) return value;
    let constant = 0;
    for (const factor of this.joint.factors) constant += factor.variable < 0 ? factor.logHeight : factor.logValue;
    const row = cells.length;
    this.rows.set(key, row);
    cells.push(x, constant);
    for (const { line } of cues) if (line) cells.push(line.mean, 1 / line.sd);
    // Read back, so that the digits do not depend on whether the row was already there.
    return this.logIn(row);
  }
}
