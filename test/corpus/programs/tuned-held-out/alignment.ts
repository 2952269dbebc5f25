// Local alignment of DNA with affine gaps (Smith, Waterman and Gotoh), on two rows of scores.

const GENOME_LENGTH = 400, READ_LENGTH = 48;

class Scoring {
  match: i32 = 2;
  transition: i32 = -1;
  transversion: i32 = -3;
  gapOpen: i32 = 5;
  gapExtend: i32 = 1;

  substitution(a: u8, b: u8): i32 {
    if (a == b) return this.match;
    return (a ^ b) == 2 ? this.transition : this.transversion;
  }
}

class Aligner {
  private scores: Int32Array = new Int32Array(GENOME_LENGTH + 1);
  private gaps: Int32Array = new Int32Array(GENOME_LENGTH + 1);
  best: i32 = 0;
  bestColumn: i32 = 0;

  constructor(private scoring: Scoring, private genome: Uint8Array) {}

  private advance(base: u8): void {
    const scores = this.scores, gaps = this.gaps, scoring = this.scoring;
    let diagonal = 0, left = 0, across = 0;
    for (let j = 1, length = this.genome.length; j <= length; j++) {
      const above = unchecked(scores[j]);
      const down = max(unchecked(gaps[j]) - scoring.gapExtend, above - scoring.gapOpen);
      across = max(across - scoring.gapExtend, left - scoring.gapOpen);
      left = max(max(0, diagonal + scoring.substitution(base, unchecked(this.genome[j - 1]))), max(down, across));
      unchecked((gaps[j] = down));
      unchecked((scores[j] = left));
      diagonal = above;
      if (left > this.best) {
        this.best = left;
        this.bestColumn = j;
      }
    }
  }

  align(read: Uint8Array): i32 {
    this.scores.fill(0);
    this.gaps.fill(0);
    this.best = 0;
    for (let i = 0; i < read.length; i++) this.advance(read[i]);
    return this.best;
  }
}

let seed: u32 = 11;
function random(limit: u32): i32 { return ((seed = seed * 22695477 + 1) >> 16) % limit; }

export function run(n: i32): i32 {
  const genome = new Uint8Array(GENOME_LENGTH), read = new Uint8Array(READ_LENGTH);
  for (let i = 0; i < GENOME_LENGTH; i++) genome[i] = random(4);
  const aligner = new Aligner(new Scoring(), genome);
  let sum = 0;
  for (let i = 0; i < n; i++) {
    const start = random(GENOME_LENGTH - READ_LENGTH);
    for (let j = 0; j < READ_LENGTH; j++) read[j] = random(8) ? genome[start + j] : random(4);
    sum = sum * 31 + aligner.align(read) + aligner.bestColumn;
  }
  return sum;
}
