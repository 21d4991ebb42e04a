import type { Colour, Style } from "./figure.ts";

/** Okabe and Ito's colour-blind-safe set, then three of Paul Tol's. Each reads on light and on dark paper. */
const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999933", "#aa4499", "#44aa99"];

/** Follows the page's text colour, so that one drawing serves light and dark themes. */
export const INK = "currentColor";
const ROLES = { combined: INK, predicted: "#8661c5", muted: "#8a8f98" };

export const FONT_FAMILY = "Arial, Helvetica, 'Liberation Sans', 'DejaVu Sans Condensed', sans-serif";
export const FONT_SIZE = 12;
export const TICK_FONT_SIZE = 11;
export const LINE_HEIGHT = 16;

/** Green below zero and purple above, darker with distance from it. */
const gradeColour = (grade: number): string =>
  `hsl(${grade < 0 ? 115 : 285},45%,${Math.round((grade < 0 ? 72 : 80) - 42 * Math.abs(grade))}%)`;

export function colourOf(colour: Colour = 0): string {
  if (typeof colour === "object") return gradeColour(colour.grade);
  return typeof colour === "number" ? PALETTE[colour % PALETTE.length] : ROLES[colour];
}

/** SVG attributes for a line in this style. */
export function strokeOf({ colour, dashed, faint }: Style, width = 1.8): Record<string, string | number | undefined> {
  return {
    fill: "none",
    stroke: colourOf(colour),
    "stroke-width": faint ? 1 : width,
    "stroke-opacity": faint ? 0.45 : undefined,
    "stroke-dasharray": dashed ? "5 4" : undefined,
  };
}

/** Pixels. Text cannot be measured outside a browser, so this takes the mean width of a character. */
export function textWidth(text: string, size = FONT_SIZE): number {
  return 0.54 * size * text.length;
}

export function fitText(text: string, width: number, size = FONT_SIZE): string {
  const room = Math.max(3, Math.floor(width / textWidth("x", size)));
  return text.length <= room ? text : `${text.slice(0, room - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** One line, or two broken at a space. */
export function wrapText(text: string, width: number): string[] {
  if (textWidth(text) <= width) return text === "" ? [] : [text];
  const at = text.lastIndexOf(" ", width / textWidth("x"));
  return at > 0 ? [text.slice(0, at), fitText(text.slice(at + 1), width)] : [fitText(text, width)];
}

/** A tenth of a pixel is finer than print, and keeps files small. */
export const rounded = (pixels: number): number => Math.round(10 * pixels) / 10;
