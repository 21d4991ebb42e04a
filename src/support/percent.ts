import type { Estimate } from "./result.ts";

export const formatShare = (share: number | null): string =>
  share === null ? "–" : `${Number((100 * share).toFixed(1))}%`;

/** As in `80% [73.9%, 85%]`. */
export const formatRate = ({ estimate, lower, upper }: Estimate): string =>
  `${formatShare(estimate)} [${formatShare(lower)}, ${formatShare(upper)}]`;
