import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

/** Shows at once the values of the point or bar under the pointer. */
export function Readout(): JSX.Element | null {
  const [text, setText] = useState("");
  useEffect(() => {
    const read = ({ target }: PointerEvent): void =>
      setText(target instanceof SVGElement ? (target.querySelector(":scope > title")?.textContent ?? "") : "");
    addEventListener("pointerover", read);
    return () => removeEventListener("pointerover", read);
  }, []);
  return text ? <div class="readout">{text}</div> : null;
}
