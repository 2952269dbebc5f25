import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { isSsa, type Step } from "../model.js";
import { Empty } from "../parts/Empty.js";
import { FunctionPicker } from "../parts/FunctionPicker.js";
import { Segments } from "../parts/Segments.js";
import { Stepper } from "../parts/Stepper.js";
import { Traced } from "../parts/Traced.js";
import { useAnswer } from "../parts/use-answer.js";
import { layout } from "../workers/index.js";
import { GraphDrawing } from "./GraphDrawing.js";

const ZOOMS = ["25%", "50%", "75%", "100%"] as const;

function Canvas({ dump, scale }: { dump: string; scale: number }) {
  const request = useMemo(() => layout.call((api) => api.layOutGraph(dump)), [dump]);
  const { value: drawing, error, isPending } = useAnswer(request);
  const canvas = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = drawing?.blocks[0]?.box;
    if (!box || !canvas.current) return;
    canvas.current.scrollLeft = (box.left + box.width / 2) * scale - canvas.current.clientWidth / 2;
  }, [drawing, scale]);

  if (error) return <Empty>{error}</Empty>;
  const { width = 0, height = 0 } = drawing ?? {};
  return (
    <div
      class="canvas"
      ref={canvas}
      role="region"
      aria-label="Control-flow graph"
      aria-busy={isPending}
      tabIndex={0}
    >
      <div class="frame" style={{ width: `${width * scale}px`, height: `${height * scale}px` }}>
        <div class="drawing" style={{ transform: `scale(${scale})` }}>
          {drawing && <GraphDrawing drawing={drawing} />}
        </div>
      </div>
    </div>
  );
}

function Walk({ steps, scale }: { steps: Step[]; scale: number }) {
  const [position, setPosition] = useState(Infinity);
  const index = Math.min(position, steps.length - 1);
  const step = steps[index];
  if (!step)
    return (
      <Empty>This function was not seen in SSA form. Choose another, and a level above O1.</Empty>
    );
  return (
    <>
      <Stepper steps={steps} index={index} onChange={setPosition} />
      <Canvas dump={step.text} scale={scale} />
      <ul class="legend">
        <li class="taken">branch taken</li>
        <li class="back">loop</li>
        <li class="cold">cold block</li>
      </ul>
    </>
  );
}

export function Graph() {
  const [zoom, setZoom] = useState<(typeof ZOOMS)[number]>("100%");
  return (
    <div class="detail">
      <div class="bar">
        <FunctionPicker />
        <Segments label="Zoom" options={ZOOMS} value={zoom} onChange={setZoom} />
      </div>
      <Traced>
        {(steps) => <Walk steps={steps.filter(isSsa)} scale={parseInt(zoom) / 100} />}
      </Traced>
    </div>
  );
}
