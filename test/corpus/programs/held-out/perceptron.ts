// Trains a small layered network by backpropagation to tell which ring a point lies in.
import { Rng, mixFloat } from "../workloads/util";

class Layer {
  weights: Array<StaticArray<f32>> = [];
  biases: StaticArray<f32>;
  inputs: StaticArray<f32> = [];
  outputs: StaticArray<f32> = [];
  constructor(inputCount: i32, outputCount: i32, rng: Rng) {
    this.biases = new StaticArray<f32>(outputCount);
    for (let o = 0; o < outputCount; o++) {
      const row = new StaticArray<f32>(inputCount);
      for (let i = 0; i < inputCount; i++) row[i] = <f32>((rng.float() * 2 - 1) / Math.sqrt(inputCount));
      this.weights.push(row);
    }
  }
  forward(inputs: StaticArray<f32>): StaticArray<f32> {
    const outputs = new StaticArray<f32>(this.biases.length);
    for (let o = 0; o < outputs.length; o++) {
      let sum = this.biases[o];
      for (let i = 0; i < inputs.length; i++) sum += this.weights[o][i] * inputs[i];
      outputs[o] = Mathf.tanh(sum);
    }
    this.inputs = inputs;
    this.outputs = outputs;
    return outputs;
  }
  backward(errors: StaticArray<f32>, rate: f32): StaticArray<f32> {
    const upstream = new StaticArray<f32>(this.inputs.length);
    for (let o = 0; o < errors.length; o++) {
      const delta = errors[o] * (1 - this.outputs[o] * this.outputs[o]), row = this.weights[o];
      for (let i = 0; i < row.length; i++) {
        upstream[i] += delta * row[i];
        row[i] -= rate * delta * this.inputs[i];
      }
      this.biases[o] -= rate * delta;
    }
    return upstream;
  }
}

function train(layers: Layer[], sample: StaticArray<f32>, label: i32): f32 {
  let values = sample;
  for (let l = 0; l < layers.length; l++) values = layers[l].forward(values);
  let errors = new StaticArray<f32>(values.length), loss: f32 = 0;
  for (let o = 0; o < values.length; o++) {
    errors[o] = values[o] - (o == label ? 1 : -1);
    loss += errors[o] * errors[o];
  }
  for (let l = layers.length - 1; l >= 0; l--) errors = layers[l].backward(errors, 0.01);
  return loss;
}

export function run(n: i32): i32 {
  const rng = new Rng(205);
  const layers = [new Layer(2, 24, rng), new Layer(24, 24, rng), new Layer(24, 3, rng)];
  let h = 0;
  for (let epoch = 0; epoch < n; epoch++) {
    let loss: f32 = 0;
    for (let i = 0; i < 100; i++) {
      const x = <f32>(rng.float() * 2 - 1), y = <f32>(rng.float() * 2 - 1);
      loss += train(layers, [x, y], min(2, <i32>(Mathf.hypot(x, y) * 2.5)));
    }
    h = mixFloat(h, loss);
  }
  return h;
}
