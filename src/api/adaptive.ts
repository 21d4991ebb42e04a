export {
  type CueProcedure,
  type CueProcedureSettings,
  type CueProcedureState,
  type CueValues,
  createCueProcedure,
  resumeCueProcedure,
} from "../inference/adaptive/cue-procedure.ts";
export type { QuestSettings } from "../inference/adaptive/quest-grid.ts";
export {
  createQuestPlus,
  type QuestPlus,
  type QuestResult,
  type QuestState,
  resumeQuestPlus,
} from "../inference/adaptive/quest-plus.ts";
export {
  createStaircase,
  resumeStaircase,
  type Staircase,
  type StaircaseResult,
  type StaircaseSettings,
  type StaircaseState,
} from "../inference/adaptive/staircase.ts";
