import type { Result, ResultBody } from "../analysis.ts";
import type { Comparison } from "./comparison.ts";
import type { Curves } from "./curves.ts";
import type { Options } from "./options.ts";
import type { Study } from "./study.ts";
import type { FitOutput, ModelFit } from "./task.ts";
import type { View } from "./views.ts";

export interface FitSetting extends ResultBody {
  /** The study as it was run, with the flags but no modules. Saved as a file, it serves as `--study`. */
  study: Study;
  models: { name: string; builtIn: boolean }[];
  /** The values of the parameters that were not fitted. */
  fixed: Record<string, number>;
  /** The range over which continuous lapses were spread. */
  lapseRange?: readonly [number, number];
  /** Whether some trial had two reports. */
  twoReports: boolean;
  views: View[];
  /** `curves` holds the data in the `views`. */
  subjects: { subject: string; trials: number; curves: Curves }[];
}

export interface FitBody extends FitSetting, Pick<FitOutput, "declared"> {
  fits: ModelFit[];
  comparisons: Comparison[];
}

export type FitResult = Result<FitBody, Options>;
