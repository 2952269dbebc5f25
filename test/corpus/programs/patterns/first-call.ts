// One long call that draws a fractal. An engine cannot replace a function's first, slow code while
// that function runs, so the first call is only fast if `depth` is not inlined into `run`.

function depth(cx: f64, cy: f64, limit: i32): i32 {
  let x = 0.0, y = 0.0, iterations = 0;
  while (iterations < limit && x * x + y * y <= 4.0) {
    const nextX = x * x - y * y + cx;
    y = 2.0 * x * y + cy;
    x = nextX;
    iterations++;
  }
  return iterations;
}

export function run(n: i32): i32 {
  const image = new Uint16Array(n * n);
  for (let row = 0; row < n; row++) {
    for (let column = 0; column < n; column++) {
      image[row * n + column] = depth(<f64>column * 3.0 / <f64>n - 2.0, <f64>row * 2.0 / <f64>n - 1.0, 800);
    }
  }
  let sum = 0;
  for (let i = 0; i < image.length; i++) sum = (sum << 5) - sum + image[i];
  return sum;
}
