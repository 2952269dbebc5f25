// Reads the blocks of an SSA dump (docs/passes.md), and places them.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";

interface Block {
  name: string;
  isCold: boolean;
  /** The header comes first. */
  lines: string[];
  successors: string[];
}

export interface PlacedBlock extends Block {
  box: { left: number; top: number; width: number; height: number };
}

export interface PlacedEdge {
  kind: "plain" | "taken" | "back";
  points: { x: number; y: number }[];
}

export interface Drawing {
  width: number;
  height: number;
  blocks: PlacedBlock[];
  edges: PlacedEdge[];
}

const MAX_BLOCKS = 400;
const MAX_LINES = 14;
const MAX_COLUMNS = 46;
// In pixels, as graph.css sets the text.
const COLUMN_WIDTH = 6.6;
const LINE_HEIGHT = 16;
const PADDING = { x: 24, y: 18 };

const clip = (line: string) =>
  line.length > MAX_COLUMNS ? `${line.slice(0, MAX_COLUMNS - 1)}…` : line;

function readBlock(text: string): Block {
  const [header = "", ...body] = text.trimEnd().split("\n");
  const targets = body[body.length - 1]?.split(" -> ")[1] ?? "";
  const lines = [header.replace(/:( cold)?$/, ""), ...body].map((line) => clip(line.trim()));
  const hidden = lines.length - MAX_LINES + 1;
  if (hidden > 1) lines.splice(MAX_LINES - 3, hidden, `… ${hidden} more`);
  return {
    name: /^b\d+/.exec(header)?.[0] ?? "",
    isCold: header.endsWith(" cold"),
    lines,
    successors: [...new Set(targets.match(/\bb\d+/g))],
  };
}

function sizeOf({ lines }: Block): NodeLabel {
  const columns = Math.max(...lines.map(({ length }) => length));
  return {
    width: Math.ceil(columns * COLUMN_WIDTH) + PADDING.x,
    height: lines.length * LINE_HEIGHT + PADDING.y,
  };
}

export function layOutGraph(dump: string): Drawing {
  const blocks = dump.split(/^(?=b\d)/m).map(readBlock);
  if (blocks.length > MAX_BLOCKS) {
    throw new Error(`This function has ${blocks.length} blocks. Up to ${MAX_BLOCKS} are drawn.`);
  }
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 24, ranksep: 36, marginx: 24, marginy: 24 });
  for (const block of blocks) graph.setNode(block.name, sizeOf(block));
  const links = blocks.flatMap(({ name, successors }) =>
    successors
      .filter((to) => graph.hasNode(to))
      .map((to, index) => ({ from: name, to, isTaken: index === 0 && successors.length === 2 })),
  );
  for (const { from, to } of links) graph.setEdge(from, to, {});
  layout(graph);

  const boxOf = (name: string) => {
    const { x = 0, y = 0, width, height } = graph.node(name);
    return { left: x - width / 2, top: y - height / 2, width, height };
  };
  const edges = links.map(({ from, to, isTaken }): PlacedEdge => {
    const forward = isTaken ? "taken" : "plain";
    const kind = boxOf(to).top <= boxOf(from).top ? "back" : forward;
    return { kind, points: graph.edge(from, to).points ?? [] };
  });
  const { width = 0, height = 0 } = graph.graph();
  const placed = blocks.map((block) => ({ ...block, box: boxOf(block.name) }));
  return { width, height, edges, blocks: placed };
}
