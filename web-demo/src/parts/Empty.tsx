import type { ComponentChildren } from "preact";

/** Stands where a view has nothing to show. */
export const Empty = ({ children }: { children: ComponentChildren }) => (
  <div class="empty">{children}</div>
);
