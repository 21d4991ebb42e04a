import type { ResultBody } from "../analysis.ts";
import type { SettingValues, Values } from "./demo.ts";

export interface IdealListing extends ResultBody {
  observers: { name: string; title: string; settings: string[] }[];
}

export interface Sweep {
  setting: string;
  points: { at: number; values: Values }[];
}

export interface IdealRun extends ResultBody {
  observer: string;
  /** Those that were set; the rest have their defaults. */
  settings: SettingValues;
  values: Values;
  sweep?: Sweep;
}

export type IdealBody = IdealListing | IdealRun;
