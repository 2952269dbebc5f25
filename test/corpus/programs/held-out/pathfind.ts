// A* search across weighted terrain, with a binary heap of step objects and a path built at the end.
import { Rng, mix } from "../workloads/util";

class Step {
  constructor(public x: i32, public y: i32, public cost: i32, public estimate: i32, public from: Step | null) {}
}

class Frontier {
  private steps: Step[] = [];
  get isEmpty(): bool { return this.steps.length == 0; }
  add(step: Step): void {
    const steps = this.steps;
    let at = steps.push(step) - 1;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (steps[parent].estimate <= step.estimate) break;
      steps[at] = steps[parent];
      at = parent;
    }
    steps[at] = step;
  }
  take(): Step {
    const steps = this.steps;
    const best = steps[0], last = steps.pop();
    if (steps.length == 0) return best;
    let at = 0;
    for (let child = 1; child < steps.length; child = 2 * at + 1) {
      if (child + 1 < steps.length && steps[child + 1].estimate < steps[child].estimate) child++;
      if (last.estimate <= steps[child].estimate) break;
      steps[at] = steps[child];
      at = child;
    }
    steps[at] = last;
    return best;
  }
}

const WALL: u8 = 0;
const DX = [1, 0, -1, 0], DY = [0, 1, 0, -1];

class Terrain {
  tiles: Uint8Array;
  constructor(public width: i32, public height: i32, rng: Rng) {
    this.tiles = new Uint8Array(width * height);
    for (let i = 0; i < this.tiles.length; i++) this.tiles[i] = rng.int(5) == 0 ? WALL : <u8>(1 + rng.int(4));
  }
  isOpen(x: i32, y: i32): bool {
    return x >= 0 && y >= 0 && x < this.width && y < this.height && this.tiles[y * this.width + x] != WALL;
  }
  route(x0: i32, y0: i32, x1: i32, y1: i32): Step[] {
    const cheapest = new Array<i32>(this.tiles.length).fill(i32.MAX_VALUE);
    const frontier = new Frontier();
    frontier.add(new Step(x0, y0, 0, 0, null));
    while (!frontier.isEmpty) {
      const step = frontier.take();
      if (step.x == x1 && step.y == y1) {
        const path: Step[] = [];
        for (let back: Step | null = step; back; back = back.from) path.push(back);
        return path.reverse();
      }
      for (let side = 0; side < 4; side++) {
        const x = step.x + DX[side], y = step.y + DY[side];
        if (!this.isOpen(x, y)) continue;
        const tile = y * this.width + x, cost = step.cost + this.tiles[tile];
        if (cost >= cheapest[tile]) continue;
        cheapest[tile] = cost;
        frontier.add(new Step(x, y, cost, cost + abs(x1 - x) + abs(y1 - y), step));
      }
    }
    return [];
  }
}

export function run(n: i32): i32 {
  const rng = new Rng(201);
  const terrain = new Terrain(80, 60, rng);
  let h = 0;
  for (let i = 0; i < n; i++) {
    const path = terrain.route(rng.int(80), rng.int(60), rng.int(80), rng.int(60));
    for (let k = 0; k < path.length; k++) h = mix(mix(h, path[k].x), path[k].cost);
  }
  return h;
}
