import type { Cells } from "./cells.ts";
import { type DecimalMark, plainNumeral } from "./numerals.ts";

export interface WrittenColumn {
  cells: Cells;
  /** Marks seen in cells that are already numbers. */
  marks: ReadonlySet<DecimalMark>;
  /** The file, row and column of a cell. */
  locate(row: number): string;
}

const HAS_MARK = /^[+\-−–]?[\d.,][^a-df-z]*$/i;
const PLAIN_WHOLE = /^-?\d+$/;

/** Both readings of each text; they differ for 1,234 and 1.234. */
function readings(texts: readonly string[]): { point?: string; comma?: string }[] {
  return texts.map((text) =>
    HAS_MARK.test(text) && !PLAIN_WHOLE.test(text)
      ? { point: plainNumeral(text, "point"), comma: plainNumeral(text, "comma") }
      : {},
  );
}

const only = (marks: ReadonlySet<DecimalMark>): DecimalMark | undefined =>
  marks.size === 1 ? [...marks][0] : undefined;

/**
 * Rewrites numbers with a plain decimal point. A text such as 1,234 is read by the mark that is `given`, else by the
 * other numbers of its column, else by those of the file, else by the `usual` mark for the file's delimiter.
 */
export function settleDecimalMarks(
  columns: readonly WrittenColumn[],
  given: DecimalMark | undefined,
  usual: DecimalMark | undefined,
): Cells[] {
  const read = columns.map(({ cells }) => readings(cells.texts));
  const marks = columns.map((column, index) => {
    const seen = new Set(column.marks);
    for (const { point, comma } of read[index]) {
      if (!point !== !comma) seen.add(point ? "point" : "comma");
    }
    return seen;
  });
  const ofFile = new Set(marks.flatMap((seen) => [...seen]));
  return columns.map(({ cells, locate }, index) => {
    let doubt: string | undefined;
    const texts = cells.texts.map((text, code) => {
      const { point, comma } = read[index][code];
      if (!point || !comma || point === comma) return point ?? comma ?? text;
      const mark = given ?? only(marks[index]) ?? likelyMark(text, ofFile, usual);
      if (mark) return mark === "point" ? point : comma;
      doubt ??= `${locate(cells.codes.indexOf(code))}: "${text}" could be ${point} or ${comma}. Give --decimal point or --decimal comma.`;
      return text;
    });
    return { ...cells, texts, doubt };
  });
}

function likelyMark(text: string, ofFile: ReadonlySet<DecimalMark>, usual?: DecimalMark): DecimalMark | undefined {
  // A point is taken for a thousands separator only on the word of its own column.
  if (text.includes(".")) return ofFile.has("comma") && usual !== "point" ? undefined : "point";
  return ofFile.size > 0 ? only(ofFile) : usual === "comma" ? usual : undefined;
}
