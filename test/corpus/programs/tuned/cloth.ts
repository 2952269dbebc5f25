// A cloth that falls on a ball: Verlet integration and distance constraints, with no allocation
// in a step.

const SIDE = 20, RELAXATIONS = 4;
const SPACING: f32 = 0.1, STEP: f32 = 1.0 / 60;

class World {
  static gravity: f32 = -9.81;
  static drag: f32 = 0.99;
  static wind: f32 = 0;
  static ballRadius: f32 = 0.5;
  static contacts: i32 = 0;
}

@final
class Vector {
  constructor(public x: f32 = 0, public y: f32 = 0, public z: f32 = 0) {}

  @inline set(x: f32, y: f32, z: f32): Vector {
    this.x = x; this.y = y; this.z = z;
    return this;
  }

  difference(a: Vector, b: Vector): Vector { return this.set(a.x - b.x, a.y - b.y, a.z - b.z); }
  addScaled(v: Vector, k: f32): Vector { return this.set(this.x + v.x * k, this.y + v.y * k, this.z + v.z * k); }
  get length(): f32 { return sqrt(this.x * this.x + this.y * this.y + this.z * this.z); }
}

const scratch = new Vector(), ball = new Vector(1, -0.8, 0.6);

@final
class Particle {
  previous: Vector;

  constructor(public position: Vector, public inverseMass: f32) {
    this.previous = new Vector(position.x, position.y, position.z);
  }

  integrate(): void {
    if (this.inverseMass == 0) return;
    const position = this.position;
    scratch.difference(position, this.previous);
    this.previous.set(position.x, position.y, position.z);
    position.addScaled(scratch, World.drag);
    position.y += World.gravity * STEP * STEP;
    position.z += World.wind * STEP * STEP;
  }

  collide(): void {
    const distance = scratch.difference(this.position, ball).length;
    if (distance >= World.ballRadius) return;
    this.position.addScaled(scratch, World.ballRadius / distance - 1);
    World.contacts++;
  }
}

@final
class Link {
  constructor(public a: Particle, public b: Particle) {}

  relax(): void {
    const a = this.a, b = this.b, weight = a.inverseMass + b.inverseMass;
    const distance = scratch.difference(b.position, a.position).length;
    if (distance <= SPACING || weight == 0) return;
    const correction = (distance - SPACING) / (distance * weight);
    a.position.addScaled(scratch, correction * a.inverseMass);
    b.position.addScaled(scratch, -correction * b.inverseMass);
  }
}

const particles: Particle[] = [], links: Link[] = [];

function weave(): void {
  for (let i = 0; i < SIDE * SIDE; i++) {
    const column = i % SIDE, row = i / SIDE;
    const particle = new Particle(new Vector(<f32>column * SPACING, 0, <f32>row * SPACING), row ? 1 : 0);
    particles.push(particle);
    if (column) links.push(new Link(particles[i - 1], particle));
    if (row) links.push(new Link(particles[i - SIDE], particle));
  }
}

export function step(wind: f32): void {
  World.wind = wind;
  for (let i = 0, count = particles.length; i < count; i++) unchecked(particles[i]).integrate();
  for (let pass = 0; pass < RELAXATIONS; pass++) {
    for (let i = 0, count = links.length; i < count; i++) unchecked(links[i]).relax();
    for (let i = 0, count = particles.length; i < count; i++) unchecked(particles[i]).collide();
  }
}

export function run(n: i32): i32 {
  weave();
  for (let i = 0; i < n; i++) step(<f32>((i & 127) - 48) * 0.1);
  let sum = World.contacts;
  for (let i = 0; i < particles.length; i++) sum = sum * 31 + <i32>(particles[i].position.y * 1000);
  return sum;
}
