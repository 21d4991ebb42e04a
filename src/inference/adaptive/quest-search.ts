/** Finds the most informative stimulus while evaluating few of them. */
export interface QuestSearch {
  /** The stimulus's number and its information. */
  best(): { index: number; nats: number };
  /** Tells it that the posterior was multiplied by `likelihood / evidence`. */
  update(likelihood: Float64Array, evidence: number): void;
}

/** In nats. Less is rounding error, so the first such stimulus wins and every platform picks alike. */
const TIE = 1e-12;

function largest(values: Float64Array): number {
  let most = 0;
  for (let node = 0; node < values.length; node++) if (values[node] > most) most = values[node];
  return most;
}

/**
 * Information is the least, over q, of the posterior mean of KL(prediction || q). That divergence is never negative, so
 * if no node's weight grows by more than some factor, no stimulus's information does. This gives each stimulus a
 * ceiling, and one whose ceiling is below the best so far is passed over. The pick is that of a full search.
 */
export function createQuestSearch(stimuli: number, informationOf: (stimulus: number) => number): QuestSearch {
  const ceilings = new Float64Array(stimuli).fill(Number.POSITIVE_INFINITY);
  const order = [...ceilings.keys()];
  let found: ReturnType<QuestSearch["best"]> | undefined;
  const search = (): ReturnType<QuestSearch["best"]> => {
    let nats = Number.NEGATIVE_INFINITY;
    for (const stimulus of order.sort((a, b) => ceilings[b] - ceilings[a] || a - b)) {
      if (ceilings[stimulus] < nats - TIE) break;
      ceilings[stimulus] = informationOf(stimulus);
      nats = Math.max(nats, ceilings[stimulus]);
    }
    return { index: ceilings.findIndex((ceiling) => ceiling >= nats - TIE), nats };
  };
  return {
    best() {
      found ??= search();
      return found;
    },
    update(likelihood, evidence) {
      const growth = largest(likelihood) / evidence;
      // The margin covers rounding, which can make an information of nearly 0 come out below 0.
      for (let s = 0; s < stimuli; s++) ceilings[s] = (Math.max(ceilings[s], 0) + TIE) * growth;
      found = undefined;
    },
  };
}
