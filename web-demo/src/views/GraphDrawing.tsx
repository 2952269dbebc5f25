import { Code } from "../parts/Code.js";
import type { Drawing, PlacedBlock, PlacedEdge } from "../workers/graph.js";

const EDGE_KINDS = ["plain", "taken", "back"] as const;

/** Rounds each corner, by curving from the middle of one segment to the middle of the next. */
function pathOf({ points }: PlacedEdge): string {
  const commands = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return commands.join("");
}

interface Props {
  drawing: Drawing;
  onFocus: (block: string) => void;
}

function Block({ block, onFocus }: { block: PlacedBlock } & Pick<Props, "onFocus">) {
  const { name, box, isCold, hiddenNeighbours } = block;
  const [header = "", ...body] = block.lines;
  const style = Object.fromEntries(Object.entries(box).map(([side, px]) => [side, `${px}px`]));
  return (
    <div class={isCold ? "block cold" : "block"} style={style}>
      <header>
        <Code line={header} />
      </header>
      {body.map((line) => (
        <div>
          <Code line={line} />
        </div>
      ))}
      {hiddenNeighbours > 0 && (
        <button
          class="tag"
          aria-label={`Show the blocks around ${name}`}
          onClick={() => {
            onFocus(name);
          }}
        >
          +{hiddenNeighbours}
        </button>
      )}
    </div>
  );
}

export function GraphDrawing({ drawing: { width, height, blocks, edges }, onFocus }: Props) {
  return (
    <>
      <svg width={width} height={height} aria-hidden="true">
        {EDGE_KINDS.map((kind) => (
          <marker
            id={`arrow-${kind}`}
            class={kind}
            viewBox="0 0 8 8"
            refX="7"
            refY="4"
            markerWidth="6"
            markerHeight="6"
            orient="auto"
          >
            <path d="M0 0L8 4L0 8z" />
          </marker>
        ))}
        {edges.map((edge) => (
          <path
            class={`edge ${edge.kind}`}
            d={pathOf(edge)}
            marker-end={`url(#arrow-${edge.kind})`}
          />
        ))}
      </svg>
      {blocks.map((block) => (
        <Block block={block} onFocus={onFocus} />
      ))}
    </>
  );
}
