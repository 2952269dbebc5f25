// Each `plus` and `times` makes a new object.
// Those that never escape need no heap at all.

class Vector {
  constructor(
    public x: f64,
    public y: f64,
  ) {}

  plus(v: Vector): Vector {
    return new Vector(this.x + v.x, this.y + v.y);
  }

  times(k: f64): Vector {
    return new Vector(this.x * k, this.y * k);
  }

  length(): f64 {
    return Math.sqrt(this.x * this.x + this.y * this.y);
  }
}

export function run(steps: i32): f64 {
  let position = new Vector(1, 0);
  let velocity = new Vector(0, 1);

  for (let step = 0; step < steps; step++) {
    const r = position.length();
    const pull = position.times(-1 / (r * r * r));
    velocity = velocity.plus(pull.times(0.001));
    position = position.plus(velocity.times(0.001));
  }
  return position.x;
}
