import { groups } from "d3-array";
import type { Warning } from "../support/result.ts";

/** As in `s1; s2 and 3 more`. */
export function listPlaces(places: readonly string[], most: number, separator = "; "): string {
  return places.slice(0, most).join(separator) + (places.length > most ? ` and ${places.length - most} more` : "");
}

/** One warning for each distinct message, led by the places where it arose. A place may be empty. */
export function mergeWarnings(
  placed: readonly (Warning & { place: string })[],
  most: number,
  separator?: string,
): Warning[] {
  return groups(placed, ({ message }) => message).map(([message, alike]) => {
    const listed = listPlaces(alike.map(({ place }) => place).filter(Boolean), most, separator);
    return { code: alike[0].code, message: listed ? `${listed}: ${message}` : message };
  });
}
