// A filter that is little but field accesses, each of which asc compiles to a call.

class Filter {
  lastInput: f32 = 0;
  lastOutput: f32 = 0;
  gain: f32 = 0.2;
  feedback: f32 = 0.7;

  next(input: f32): f32 {
    const output = this.gain * (input + this.lastInput) + this.feedback * this.lastOutput;
    this.lastInput = input;
    this.lastOutput = output;
    return output;
  }
}

const filter = new Filter();

export function run(n: i32): i32 {
  let sum: f32 = 0;
  for (let i = 0; i < n; i++) sum += filter.next(<f32>(i & 255));
  return reinterpret<i32>(sum);
}
