import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

/** Hands over files that are dropped anywhere in the window, while `active`. */
export function useDroppedFiles(active: boolean, onFiles: (files: File[]) => void): void {
  useEffect(() => {
    if (!active) return;
    const drop = ({ dataTransfer }: DragEvent): void => {
      if (dataTransfer?.files.length) onFiles([...dataTransfer.files]);
    };
    addEventListener("drop", drop);
    return () => removeEventListener("drop", drop);
  }, [active, onFiles]);
}

export function FileChoice(props: { label: string; multiple?: boolean; onFiles(files: File[]): void }): JSX.Element {
  const choose = (input: HTMLInputElement): void => {
    if (input.files?.length) props.onFiles([...input.files]);
    // So that the same file can be chosen again after it has been edited.
    input.value = "";
  };
  return (
    <div class="drop">
      <label>
        {props.label}
        <input type="file" multiple={props.multiple} onChange={(event) => choose(event.currentTarget)} />
      </label>
    </div>
  );
}
