export {
  CAUSAL_STRATEGIES,
  CAUSAL_TASKS,
  type CausalOptions,
  type CausalStrategy,
  type CausalTask,
  causalObserver,
  PLAIN_CUES,
} from "../observers/causal.ts";
