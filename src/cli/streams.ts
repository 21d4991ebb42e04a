/** Keeps a label from a user's file from steering the terminal. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

/** The result, on standard output. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Everything else, on standard error. It first wipes any progress bar. */
export function note(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? "\r\x1b[K" : ""}${printable(text)}\n`);
}

const BAR_WIDTH = 30;
const REDRAW_MS = { terminal: 100, log: 10_000 };

/** Draws a bar on a terminal, and elsewhere writes a line every ten seconds. */
export function progressBar(): (done: number, total: number) => void {
  const { isTTY } = process.stderr;
  let start: { time: number; done: number } | undefined;
  let drawn = performance.now();
  return (done, total) => {
    const time = performance.now();
    start ??= { time, done };
    if (done === total && isTTY) process.stderr.write("\r\x1b[K");
    if (done === total || time - drawn < REDRAW_MS[isTTY ? "terminal" : "log"]) return;
    drawn = time;
    const seconds = ((time - start.time) * (total - done)) / (done - start.done) / 1000;
    const text = `${done} of ${total} tasks${Number.isFinite(seconds) ? `, about ${Math.ceil(seconds)} s left` : ""}`;
    const bar = "█".repeat(Math.round((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "░");
    process.stderr.write(isTTY ? `\r\x1b[K${bar} ${text}` : `${text}\n`);
  };
}
