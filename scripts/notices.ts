import { group } from "d3-array";
import type { Dependency } from "rollup-plugin-license";

/** The notices of bundled packages. Those that share a licence text, as the @stdlib packages do, share one entry. */
export function noticesOf(dependencies: Dependency[]): string {
  const texts = group(dependencies, ({ license, licenseText, noticeText, author }) =>
    [`Licence: ${license}`, licenseText ?? author?.text(), noticeText].filter(Boolean).join("\n\n"),
  );
  const entries = Array.from(
    texts,
    ([text, alike]) =>
      `${alike
        .map(({ name }) => name)
        .sort()
        .join(", ")}\n\n${text}`,
  );
  return ["cuekit includes the following software.", ...entries.sort()].join(`\n\n${"=".repeat(80)}\n\n`);
}
