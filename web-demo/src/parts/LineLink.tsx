import type { ComponentChildren } from "preact";
import { revealLine } from "../editor/Editor.js";

interface Props {
  line: number;
  /** Set when the editor no longer holds the text that the line is in. */
  disabled?: boolean;
  children: ComponentChildren;
}

/** Takes the editor to a line. */
export const LineLink = ({ line, disabled, children }: Props) => (
  <button
    class="line-link"
    disabled={disabled}
    onClick={() => {
      revealLine(line);
    }}
  >
    {children}
  </button>
);
