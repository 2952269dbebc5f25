// A subtractive synthesizer: eight voices and an echo, rendered in blocks of 128 frames.

const RATE: f32 = 44100;
const FRAMES = 128, VOICES = 8;

class Saw {
  phase: f32 = 0;
  step: f32 = 0;

  next(): f32 {
    this.phase += this.step;
    if (this.phase >= 1) this.phase -= 1;
    return 2 * this.phase - 1 - this.smoothing();
  }

  /** Rounds off the jump, which would alias. */
  private smoothing(): f32 {
    if (this.phase < this.step) {
      const t = this.phase / this.step;
      return t + t - t * t - 1;
    }
    if (this.phase <= 1 - this.step) return 0;
    const t = (this.phase - 1) / this.step;
    return t * t + t + t + 1;
  }
}

const enum Stage { Attack, Decay, Sustain, Release, Done }

class Envelope {
  stage: Stage = Stage.Done;
  level: f32 = 0;

  constructor(public attack: f32, public decay: f32, public sustain: f32, public release: f32) {}

  next(): f32 {
    switch (this.stage) {
      case Stage.Attack:
        if ((this.level += this.attack) >= 1) this.stage = Stage.Decay;
        break;
      case Stage.Decay:
        if ((this.level -= this.decay) <= this.sustain) this.stage = Stage.Sustain;
        break;
      case Stage.Release:
        if ((this.level -= this.release) <= 0) this.stage = Stage.Done;
        break;
    }
    return this.level;
  }
}

class LowPass {
  low: f32 = 0;
  band: f32 = 0;
  damping: f32 = 0.4;

  process(input: f32, cutoff: f32): f32 {
    this.low += cutoff * this.band;
    this.band += cutoff * (input - this.low - this.damping * this.band);
    return this.low;
  }
}

class Voice {
  first: Saw = new Saw();
  second: Saw = new Saw();
  envelope: Envelope = new Envelope(0.004, 0.0002, 0.5, 0.0001);
  filter: LowPass = new LowPass();
  pan: f32 = 0.5;

  play(note: i32): void {
    this.first.step = (440 / RATE) * Mathf.pow(2, <f32>(note - 69) / 12);
    this.second.step = this.first.step * 1.007;
    this.pan = <f32>(note % 12) / 11;
    this.envelope.stage = Stage.Attack;
  }

  render(): void {
    for (let i = 0; i < FRAMES; i++) {
      const level = this.envelope.next();
      const sample = level * this.filter.process(this.first.next() + this.second.next(), 0.05 + level * 0.3);
      unchecked((left[i] += sample * (1 - this.pan)));
      unchecked((right[i] += sample * this.pan));
    }
  }
}

class Echo {
  line: StaticArray<f32>;
  index: i32 = 0;

  constructor(frames: i32) { this.line = new StaticArray<f32>(frames); }

  process(input: f32): f32 {
    const output = input + unchecked(this.line[this.index]) * 0.35;
    unchecked((this.line[this.index] = output));
    if (++this.index == this.line.length) this.index = 0;
    return output;
  }
}

const left = new StaticArray<f32>(FRAMES), right = new StaticArray<f32>(FRAMES);
const leftEcho = new Echo(5003), rightEcho = new Echo(7001);
const voices = new StaticArray<Voice>(VOICES);
for (let i = 0; i < VOICES; i++) voices[i] = new Voice();

@inline function softClip(x: f32): f32 { return x / (1 + abs(x)); }

export function renderBlock(): void {
  left.fill(0);
  right.fill(0);
  for (let i = 0; i < VOICES; i++) if (voices[i].envelope.stage != Stage.Done) voices[i].render();
  for (let i = 0; i < FRAMES; i++) {
    unchecked((left[i] = softClip(leftEcho.process(left[i]))));
    unchecked((right[i] = softClip(rightEcho.process(right[i]))));
  }
}

export function run(n: i32): i32 {
  let sum = 0;
  for (let block = 0; block < n; block++) {
    if (block % 16 == 0) {
      const beat = block / 16;
      voices[beat % VOICES].play(40 + ((beat * 7) % 36));
      voices[(beat + 3) % VOICES].envelope.stage = Stage.Release;
    }
    renderBlock();
    sum = sum * 31 + <i32>(left[block & 127] * 32767) + <i32>(right[0] * 32767);
  }
  return sum;
}
