// A stack machine. Its `switch` becomes a jump
// table, and the registers, which are globals,
// are read from locals while the loop runs.

enum Op {
  Push,
  Copy,
  Add,
  Multiply,
  Shift,
  Xor,
  Repeat,
  Halt,
}

const CODE: StaticArray<i32> = [
  Op.Push,
  31,
  Op.Multiply,
  Op.Push,
  7,
  Op.Add,
  Op.Copy,
  Op.Push,
  9,
  Op.Shift,
  Op.Xor,
  Op.Repeat,
  Op.Halt,
];
const stack = new StaticArray<i32>(16);
let next = 0;
let top = 0;

export function run(rounds: i32): i32 {
  next = top = 0;
  stack[0] = 1;
  while (true) {
    switch (CODE[next++]) {
      case Op.Push:
        stack[++top] = CODE[next++];
        break;
      case Op.Copy:
        top++;
        stack[top] = stack[top - 1];
        break;
      case Op.Add:
        top--;
        stack[top] += stack[top + 1];
        break;
      case Op.Multiply:
        top--;
        stack[top] *= stack[top + 1];
        break;
      case Op.Shift:
        top--;
        stack[top] >>>= stack[top + 1];
        break;
      case Op.Xor:
        top--;
        stack[top] ^= stack[top + 1];
        break;
      case Op.Repeat:
        if (--rounds > 0) next = 0;
        break;
      default:
        return stack[top];
    }
  }
}
