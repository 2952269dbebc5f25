import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { formatCount } from "../format.js";
import { isSsa, type Step } from "../model.js";
import { Empty } from "../parts/Empty.js";
import { FunctionPicker } from "../parts/FunctionPicker.js";
import { Segments } from "../parts/Segments.js";
import { Select } from "../parts/Select.js";
import { Stepper } from "../parts/Stepper.js";
import { Traced } from "../parts/Traced.js";
import { useAnswer } from "../parts/use-answer.js";
import type { Drawing } from "../workers/graph.js";
import { layout } from "../workers/index.js";
import { GraphDrawing } from "./GraphDrawing.js";

const ZOOMS = ["Whole", "Fit", "100%"] as const;
type Zoom = (typeof ZOOMS)[number];
// Fit makes the drawing as wide as the view, but keeps it legible.
const MIN_FIT_SCALE = 0.55;

interface CanvasProps {
  drawing?: Drawing;
  zoom: Zoom;
  onFocus: (block: string) => void;
}

function Canvas({ drawing, zoom, onFocus }: CanvasProps) {
  const canvas = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setRoom(entry.contentRect);
    });
    if (canvas.current) observer.observe(canvas.current);
    return () => {
      observer.disconnect();
    };
  }, []);

  const { width = 1, height = 1 } = drawing ?? {};
  const [across, down] = [room.width / width, room.height / height];
  const scale = Math.min(
    1,
    { Whole: Math.min(across, down), Fit: Math.max(across, MIN_FIT_SCALE), "100%": 1 }[zoom],
  );
  useLayoutEffect(() => {
    const box = drawing?.blocks.find(({ name }) => name === drawing.focus)?.box;
    if (!box) return;
    const left = (box.left + box.width / 2) * scale - room.width / 2;
    canvas.current?.scrollTo(left, box.top * scale - room.height / 3);
  }, [drawing, scale]);

  return (
    <div
      class="canvas"
      ref={canvas}
      role="region"
      aria-label="Control-flow graph"
      aria-busy={!drawing}
      tabIndex={0}
    >
      <div class="frame" style={{ width: `${width * scale}px`, height: `${height * scale}px` }}>
        <div class="drawing" style={{ transform: `scale(${scale})` }}>
          {drawing && <GraphDrawing drawing={drawing} onFocus={onFocus} />}
        </div>
      </div>
    </div>
  );
}

function Neighbourhood({
  drawing,
  onFocus,
}: {
  drawing: Drawing;
  onFocus: (block: string) => void;
}) {
  const { blocks, blockCount, landmarks, focus } = drawing;
  if (blocks.length === blockCount) return null;
  return (
    <li class="neighbourhood">
      {blocks.length} of {formatCount(blockCount)} blocks, around
      <Select
        label="Block"
        options={{ [focus]: focus, ...landmarks }}
        value={focus}
        onChange={onFocus}
      />
    </li>
  );
}

function Picture({ dump, zoom }: { dump: string; zoom: Zoom }) {
  const [focus, setFocus] = useState<string>();
  const request = useMemo(
    () => layout.callInstead((api) => api.layOutGraph(dump, focus)),
    [dump, focus],
  );
  const { value: drawing, error } = useAnswer(request);
  if (error) return <Empty>{error}</Empty>;
  return (
    <>
      <Canvas drawing={drawing} zoom={zoom} onFocus={setFocus} />
      <ul class="legend">
        <li class="taken">branch taken</li>
        <li class="back">loop</li>
        <li class="cold">cold block</li>
        {drawing && <Neighbourhood drawing={drawing} onFocus={setFocus} />}
      </ul>
    </>
  );
}

function Walk({ steps, zoom }: { steps: Step[]; zoom: Zoom }) {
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
      <Picture dump={step.text} zoom={zoom} />
    </>
  );
}

export function Graph() {
  const [zoom, setZoom] = useState<Zoom>("Fit");
  return (
    <div class="detail">
      <div class="bar">
        <FunctionPicker />
        <Segments label="Zoom" options={ZOOMS} value={zoom} onChange={setZoom} />
      </div>
      <Traced>
        {(steps) => <Walk steps={steps.filter(({ text }) => isSsa(text))} zoom={zoom} />}
      </Traced>
    </div>
  );
}
