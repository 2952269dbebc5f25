// A stack machine with its state in fields, counting the steps of Collatz sequences.

const enum Op {
  Push, Load, Store, Dup, Drop, Swap, Add, Sub, Mul, Div, And, Or, Xor, Shl, Shr,
  Equal, Less, Jump, JumpIfZero, Call, Return, Halt,
}

// Variable 0 is the number, and variable 1 counts the steps.
const COLLATZ: StaticArray<i32> = [
  /*  0 */ Op.Push, 1, Op.Load, 0, Op.Less, Op.JumpIfZero, 22,
  /*  7 */ Op.Load, 0, Op.Call, 25, Op.Store, 0,
  /* 13 */ Op.Load, 1, Op.Push, 1, Op.Add, Op.Store, 1, Op.Jump, 0,
  /* 22 */ Op.Load, 1, Op.Halt,
  /* 25 */ Op.Dup, Op.Push, 1, Op.And, Op.JumpIfZero, 38,
  /* 31 */ Op.Push, 3, Op.Mul, Op.Push, 1, Op.Add, Op.Return,
  /* 38 */ Op.Push, 1, Op.Shr, Op.Return,
];

@final
class Machine {
  stack: StaticArray<i32> = new StaticArray<i32>(256);
  returns: StaticArray<i32> = new StaticArray<i32>(64);
  variables: StaticArray<i32> = new StaticArray<i32>(16);
  top: i32 = 0;
  depth: i32 = 0;
  ip: i32 = 0;

  constructor(public code: StaticArray<i32>) {}

  @inline private next(): i32 { return unchecked(this.code[this.ip++]); }
  @inline private push(value: i32): void { unchecked((this.stack[this.top++] = value)); }
  @inline private pop(): i32 { return unchecked(this.stack[--this.top]); }

  execute(): i32 {
    this.ip = this.top = this.depth = 0;
    while (true) {
      switch (this.next()) {
        case Op.Push: this.push(this.next()); break;
        case Op.Load: this.push(this.variables[this.next()]); break;
        case Op.Store: this.variables[this.next()] = this.pop(); break;
        case Op.Dup: this.push(unchecked(this.stack[this.top - 1])); break;
        case Op.Drop: this.top--; break;
        case Op.Swap: { const b = this.pop(), a = this.pop(); this.push(b); this.push(a); break; }
        case Op.Add: this.push(this.pop() + this.pop()); break;
        case Op.Sub: { const b = this.pop(); this.push(this.pop() - b); break; }
        case Op.Mul: this.push(this.pop() * this.pop()); break;
        case Op.Div: { const b = this.pop(); this.push(this.pop() / b); break; }
        case Op.And: this.push(this.pop() & this.pop()); break;
        case Op.Or: this.push(this.pop() | this.pop()); break;
        case Op.Xor: this.push(this.pop() ^ this.pop()); break;
        case Op.Shl: { const b = this.pop(); this.push(this.pop() << b); break; }
        case Op.Shr: { const b = this.pop(); this.push(this.pop() >> b); break; }
        case Op.Equal: this.push(i32(this.pop() == this.pop())); break;
        case Op.Less: { const b = this.pop(); this.push(i32(this.pop() < b)); break; }
        case Op.Jump: this.ip = this.next(); break;
        case Op.JumpIfZero: {
          const target = this.next();
          if (!this.pop()) this.ip = target;
          break;
        }
        case Op.Call: {
          const target = this.next();
          this.returns[this.depth++] = this.ip;
          this.ip = target;
          break;
        }
        case Op.Return: this.ip = this.returns[--this.depth]; break;
        case Op.Halt: return this.pop();
        default: throw new Error("Unknown instruction");
      }
    }
  }
}

export function run(n: i32): i32 {
  const machine = new Machine(COLLATZ);
  let sum = 0;
  for (let i = 1; i <= n; i++) {
    machine.variables[0] = i;
    machine.variables[1] = 0;
    sum = sum * 31 + machine.execute();
  }
  return sum;
}
