import type { Progress } from "../options.js";

// Most runs end before this, and show nothing.
const FIRST_DRAW_MS = 300;
const REDRAW_MS = 80;
const BAR_WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";

/** A progress bar on standard error, if that is a terminal. */
export class ProgressBar {
  private nextDraw = performance.now() + FIRST_DRAW_MS;
  private isDrawn = false;

  readonly update = ({ stage, fraction }: Progress): void => {
    if (performance.now() < this.nextDraw || !process.stderr.isTTY) return;
    this.nextDraw = performance.now() + REDRAW_MS;
    this.isDrawn = true;
    const bar = "#".repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH);
    process.stderr.write(`${CLEAR_LINE}[${bar}] ${Math.round(fraction * 100)}% ${stage}`);
  };

  clear(): void {
    if (this.isDrawn) process.stderr.write(CLEAR_LINE);
  }
}
