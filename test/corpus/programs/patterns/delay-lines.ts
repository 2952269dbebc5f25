// Checked accesses to StaticArrays of several types, each of which calls the getter of `length`.

class Delay {
  samples: StaticArray<f32> = new StaticArray<f32>(512);
  at: i32 = 0;

  tick(input: f32): f32 {
    const output = this.samples[this.at] + this.samples[(this.at + 7) & 511];
    this.samples[this.at] = input + output * 0.25;
    this.at = (this.at + 1) & 511;
    return output;
  }
}

const lines = new StaticArray<Delay>(4);
const gains = new StaticArray<f32>(4);
const changes = new StaticArray<i32>(4);
for (let i = 0; i < lines.length; i++) lines[i] = new Delay();
for (let i = 0; i < gains.length; i++) gains[i] = 0.5;

export function size(): i32 {
  return lines.length + gains.length + changes.length + changes[0];
}

export function setGain(line: i32, gain: f32): void {
  gains[line] = gain;
  changes[line] = changes[line] + 1;
}

export function run(n: i32): i32 {
  let sum: f32 = 0;
  for (let time = 0; time < n; time++) {
    for (let i = 0; i < lines.length; i++) sum += lines[i].tick(<f32>(time & 15)) * gains[i];
  }
  return reinterpret<i32>(sum);
}
