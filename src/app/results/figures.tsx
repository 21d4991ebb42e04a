import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Figure } from "../../figures/figure.ts";
import { CaptionedFigure } from "../../report/presentation-view.tsx";
import { DOWNLOADS } from "./downloads.tsx";

export function Figures({ figures }: { figures: readonly Figure[] }): JSX.Element {
  return (
    <>
      {figures.map((figure) => (
        <CaptionedFigure key={figure.id} figure={figure}>
          {DOWNLOADS.figureActions(figure)}
        </CaptionedFigure>
      ))}
    </>
  );
}

/** Content that costs nothing while it is folded. */
export function Folded({ title, children }: { title: string; children: () => ComponentChildren }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && children()}
    </details>
  );
}
