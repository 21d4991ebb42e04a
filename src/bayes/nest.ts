/** Integration over several variables, one inside another. Each inner integral places its own nodes, so it follows ridges. */
import { InputError } from "../support/errors.ts";
import { AREA } from "./area.ts";
import type { Axis, Branch } from "./branches.ts";
import { Curve } from "./curve.ts";
import type { Joint } from "./joint.ts";
import type { Table } from "./table.ts";
import { type LogFunction, Trace, type TraceSettings } from "./trace.ts";

export interface Precision {
  /** The share of the mass that one panel of nodes may get wrong. 1e-4 by default. */
  tolerance?: number;
  /** The most scenes that one question may evaluate. 20 million by default. */
  maxNodes?: number;
}

/** `tables` is for a caller that will ask one unchanging model about many measurements. */
export type Effort = Precision & { tables?: Map<Branch, Table> };

/** Blocks of eight steps in the first scan, by the number of axes: usually, for an unknown shape, and at most. */
const BLOCKS = [2, 1, 1, 1];
const UNKNOWN_BLOCKS = [256, 32, 4, 2];
const MOST_BLOCKS = [1024, 128, 8, 2];
/** No axis takes fewer nodes. */
const LEAST_NODES = 10;
const NONE = Number.NEGATIVE_INFINITY;

/** Workspaces that no integral is using. They hold nothing between uses, and spare a fit millions of allocations. */
const spareTraces: Trace[] = [];

interface Budget {
  left: number;
  refuse(): never;
}

/** The integral over one axis and all those inside it, with the joint's other variables as they stand. */
export class Nest implements LogFunction {
  constructor(
    private readonly joint: Joint,
    readonly axis: Axis,
    readonly inner: Nest | undefined,
    private readonly settings: TraceSettings,
    private readonly budget: Budget,
    /** A bit for each variable of this axis and the inner ones. */
    readonly mask: number,
  ) {}

  moveTo(x: number): void {
    const { joint, axis } = this;
    for (let i = 0; i < axis.variables.length; i++) joint.cursor.values[axis.variables[i]] = x;
    joint.changed |= axis.mask;
  }

  logAt(x: number, highest = NONE): number {
    this.moveTo(x);
    if (this.inner) return this.inner.logIntegral(highest);
    if (--this.budget.left < 0) this.budget.refuse();
    return this.joint.logProduct();
  }

  /** Whether a factor that reads none of these variables is zero, so that no search can find any mass. */
  ruledOut(): boolean {
    return (this.joint.vetoReads & this.mask) === 0;
  }

  private trace(f: LogFunction, rival: number): Trace {
    const trace = spareTraces.pop() ?? new Trace();
    trace.run(f, this.settings, rival);
    spareTraces.push(trace);
    return trace;
  }

  private logIntegral(rival: number): number {
    const { panels, size } = this.trace(this, rival);
    return AREA.logOf(panels, size);
  }

  curve(table?: Table): Curve {
    return new Curve(this.trace(table?.serving(this, this.joint) ?? this, NONE));
  }
}

/** Nests the axes, the first outermost. Nothing if there are none. */
export function nestAxes(joint: Joint, axes: readonly Axis[], precision: Precision): Nest | undefined {
  const { tolerance = 1e-4, maxNodes = 2e7 } = precision;
  if (!(tolerance > 0 && tolerance <= 0.1))
    throw new InputError(`The tolerance must be above 0 and at most 0.1, but is ${tolerance}.`);
  const refuse = (): never => {
    throw new InputError(
      `Integrating over ${axes.map(({ name }) => `"${name}"`).join(", ")} needs too many nodes (over ${maxNodes}). Integrate a variable out by hand, raise the tolerance, or raise maxNodes.`,
    );
  };
  if (LEAST_NODES ** axes.length > maxNodes) refuse();
  const budget = { left: maxNodes, refuse };
  const rank = Math.min(axes.length, BLOCKS.length) - 1;
  let nest: Nest | undefined;
  for (let i = axes.length - 1; i >= 0; i--) {
    const { name, from, to, nodes, shape, mask } = axes[i];
    const blocks = Math.max((shape === "unknown" ? UNKNOWN_BLOCKS : BLOCKS)[rank], Math.ceil((nodes - 1) / 8));
    const settings = {
      name,
      from,
      to,
      logWidth: Math.log(to - from),
      blocks,
      mostBlocks: MOST_BLOCKS[rank],
      tolerance,
      spiky: shape !== undefined,
    };
    nest = new Nest(joint, axes[i], nest, settings, budget, mask | (nest?.mask ?? 0));
  }
  return nest;
}
