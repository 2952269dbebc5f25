import type { ComponentChildren } from "preact";
import type { Step } from "../model.js";
import { trace, traceProgress } from "../state/inspection.js";
import { tracer } from "../workers/index.js";
import { Empty } from "./Empty.js";
import { Failure } from "./Failure.js";
import { useAnswer } from "./use-answer.js";

/** Shows its children once the steps of the chosen function are known. */
export function Traced({ children }: { children: (steps: Step[]) => ComponentChildren }) {
  const { value: steps, error } = useAnswer(trace.value);
  if (error) return <Failure message={error} />;
  if (steps?.length) return <>{children(steps)}</>;
  if (steps)
    return (
      <Empty>
        Whittle made this function, and it has no name to follow. Functions shows its code.
      </Empty>
    );
  return (
    <Empty>
      Following the function through the passes
      <progress aria-label="Tracing" value={traceProgress.value} />
      <button
        onClick={() => {
          tracer.interrupt();
        }}
      >
        Stop
      </button>
    </Empty>
  );
}
