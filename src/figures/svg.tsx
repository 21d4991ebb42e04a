import { renderToString } from "preact-render-to-string";
import type { Figure } from "./figure.ts";
import { FigureView } from "./figure-view.tsx";
import { INK } from "./theme.ts";

/** A three-panel figure gets 1,920 pixels: about 280 to the inch across a journal's page. */
export const PNG_ZOOM = 2;

/** Draws a figure as the text of an SVG file, black on white. */
export function figureSvg(figure: Figure): string {
  return (
    renderToString(<FigureView figure={figure} paper="#fff" />)
      // Drawing programs and PDF converters drop what has no colour of its own.
      .replaceAll(`="${INK}"`, '="#1b1f24"')
      // XML forbids both, and a label from a user's file may hold either.
      .replaceAll("]]>", "]]&gt;")
      .replace(/[^\P{Cc}\t\n\r]|[\ufffe\uffff]/gu, "\ufffd")
  );
}
