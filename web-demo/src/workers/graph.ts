// Reads the blocks of an SSA dump (docs/passes.md), and places them. Of a large function it takes
// only the blocks nearest to one.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";

interface Block {
  name: string;
  isCold: boolean;
  /** The header comes first. */
  lines: string[];
  successors: string[];
}

export interface PlacedBlock extends Block {
  /** How many of its predecessors and successors are not drawn. */
  hiddenNeighbours: number;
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
  /** Of the whole function. */
  blockCount: number;
  /** The block that the others were chosen around. */
  focus: string;
  /** Titles of the entry, the headers of loops and the neighbours of the focus, by name. */
  landmarks: Record<string, string>;
}

const MAX_WHOLE_BLOCKS = 60;
const NEIGHBOURHOOD_BLOCKS = 24;
const MAX_FAN_OUT = 3;
const MAX_LANDMARKS = 200;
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

function findNeighbours(blocks: Block[]): Map<string, Set<string>> {
  const neighbours = new Map(blocks.map(({ name, successors }) => [name, new Set(successors)]));
  for (const { name, successors } of blocks) {
    for (const successor of successors) neighbours.get(successor)?.add(name);
  }
  return neighbours;
}

/** Breadth first. It takes few neighbours of each block, or one `switch` would fill the picture. */
function findNearest(focus: string, neighbours: Map<string, Set<string>>): Set<string> {
  const nearest = new Set([focus]);
  // A set's loop also visits what is added on the way.
  for (const name of nearest) {
    const fresh = [...(neighbours.get(name) ?? [])].filter((next) => !nearest.has(next));
    const room = Math.min(MAX_FAN_OUT, NEIGHBOURHOOD_BLOCKS - nearest.size);
    for (const next of fresh.slice(0, room)) nearest.add(next);
  }
  return nearest;
}

function findLandmarks(
  blocks: Block[],
  closesLoop: (from: string, to: string) => boolean,
): Drawing["landmarks"] {
  const headers = new Set(
    blocks.flatMap(({ name, successors }) => successors.filter((to) => closesLoop(name, to))),
  );
  const titles = blocks
    .filter(({ name }, index) => index === 0 || headers.has(name))
    .map(({ name }, index) => [name, `${name}, ${index === 0 ? "the entry" : "a loop"}`] as const);
  return Object.fromEntries(titles.slice(0, MAX_LANDMARKS));
}

export function layOutGraph(dump: string, wantedFocus = ""): Drawing {
  const all = dump.split(/^(?=b\d)/m).map(readBlock);
  // A dump is in reverse postorder, where only a loop's edges lead back.
  const order = new Map(all.map(({ name }, index) => [name, index]));
  const closesLoop = (from: string, to: string) => (order.get(to) ?? 0) <= (order.get(from) ?? 0);
  const neighbours = findNeighbours(all);
  const focus = order.has(wantedFocus) ? wantedFocus : (all[0]?.name ?? "");
  const drawn =
    all.length > MAX_WHOLE_BLOCKS ? findNearest(focus, neighbours) : new Set(order.keys());
  const blocks = all.filter(({ name }) => drawn.has(name));

  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 24, ranksep: 36, marginx: 24, marginy: 24 });
  for (const block of blocks) graph.setNode(block.name, sizeOf(block));
  const links = blocks.flatMap(({ name, successors }) =>
    successors
      .map((to, index) => ({ from: name, to, isTaken: index === 0 && successors.length === 2 }))
      .filter(({ to }) => drawn.has(to)),
  );
  for (const { from, to } of links) graph.setEdge(from, to, {});
  layout(graph);

  const boxOf = (name: string) => {
    const { x = 0, y = 0, width, height } = graph.node(name);
    return { left: x - width / 2, top: y - height / 2, width, height };
  };
  const edges = links.map(({ from, to, isTaken }): PlacedEdge => {
    const forward = isTaken ? "taken" : "plain";
    const kind = closesLoop(from, to) ? "back" : forward;
    return { kind, points: graph.edge(from, to).points ?? [] };
  });
  const { width = 0, height = 0 } = graph.graph();
  const placed = blocks.map((block) => {
    const hidden = [...(neighbours.get(block.name) ?? [])].filter((name) => !drawn.has(name));
    return { ...block, box: boxOf(block.name), hiddenNeighbours: hidden.length };
  });
  const landmarks = findLandmarks(all, closesLoop);
  for (const name of neighbours.get(focus) ?? []) landmarks[name] ??= `${name}, next to ${focus}`;
  return { width, height, edges, blocks: placed, blockCount: all.length, focus, landmarks };
}
