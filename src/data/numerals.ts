const NUMERAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const MISSING = /^(|na|n\/a|#n\/a|<na>|[+-]?nan|none|null|undefined|\[\]|-|--|\.)$/i;
const COMMA_DECIMAL = /^[+-]?(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+(e[+-]?\d+)?$/i;
const COMMA_THOUSANDS = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
const POINT_THOUSANDS = /^[+-]?[1-9]\d{0,2}(\.\d{3})+$/;
const SPACED_THOUSANDS = /^[+-]?[1-9]\d{0,2}([ \u00a0\u202f'’]\d{3})+([.,]\d+)?$/;

export type DecimalMark = "point" | "comma";

/** A number as programs write it, with a decimal point. */
export const isNumeral = (text: string): boolean => NUMERAL.test(text);

/** What R, Python, MATLAB, JavaScript and spreadsheets write for no value. */
export const isMissing = (text: string): boolean => MISSING.test(text);

/** The text as a plain numeral, if it is a number under that decimal mark. */
export function plainNumeral(text: string, mark: DecimalMark): string | undefined {
  let signed = text.replace(/^[−–]/, "-");
  if (SPACED_THOUSANDS.test(signed)) signed = signed.replace(/[^\d.,+-]/g, "");
  if (mark === "point") {
    if (isNumeral(signed)) return signed;
    return COMMA_THOUSANDS.test(signed) ? signed.replaceAll(",", "") : undefined;
  }
  if (COMMA_DECIMAL.test(signed) || POINT_THOUSANDS.test(signed)) return signed.replaceAll(".", "").replace(",", ".");
  return isNumeral(signed) && !signed.includes(".") ? signed : undefined;
}

export const looksNumeric = (text: string): boolean =>
  (plainNumeral(text, "point") ?? plainNumeral(text, "comma")) !== undefined;

/** What names and labels are compared by: letter case, spacing and Unicode form do not count. */
export const foldText = (text: string): string => text.trim().replace(/\s+/g, " ").normalize("NFKC").toLowerCase();
