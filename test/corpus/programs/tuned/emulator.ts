// A part of the 6502, with its registers in globals, running a program that sorts and sums a page.

const RAM = memory.data(0x10000);
const ORIGIN: u16 = 0x600;
const CYCLES_PER_FRAME = 29780;

let a: u8 = 0, x: u8 = 0, y: u8 = 0, sp: u8 = 0xff;
let pc: u16 = ORIGIN;
let carry = false, zero = false, negative = false, overflow = false;
let cycles = 0;
let noise: u32 = 1, output: u32 = 0;

const PROGRAM: StaticArray<u8> = [
  0xa2, 0x00, 0xad, 0x00, 0x40, 0x9d, 0x00, 0x02, 0xe8, 0xe0, 0x30, 0xd0, 0xf5, // fill
  0xa0, 0x00, 0xa2, 0x00, 0xbd, 0x01, 0x02, 0xdd, 0x00, 0x02, 0xb0, 0x03, 0x20, 0x41, 0x06, // sort
  0xe8, 0xe0, 0x2f, 0xd0, 0xf0, 0x98, 0xd0, 0xe9,
  0xa5, 0x10, 0x0a, 0x7d, 0x00, 0x02, 0x49, 0x5a, 0x85, 0x10, 0x90, 0x02, 0xe6, 0x11, // sum
  0x4a, 0x45, 0x11, 0x8d, 0x01, 0x40, 0xca, 0x10, 0xe9, 0x18, 0xea, 0x38, 0x4c, 0x00, 0x06,
  0x48, 0xbd, 0x00, 0x02, 0x9d, 0x01, 0x02, 0x68, 0x9d, 0x00, 0x02, 0xc8, 0x60, // swap
];

function read(address: u16): u8 {
  if (address != 0x4000) return load<u8>(address, RAM);
  noise = noise * 1664525 + 1013904223;
  return <u8>(noise >> 24);
}

function write(address: u16, value: u8): void {
  if (address == 0x4001) output = output * 31 + value;
  else store<u8>(address, value, RAM);
}

@inline function fetch(): u8 { return load<u8>(pc++, RAM); }

function absolute(): u16 {
  const low = <u16>fetch();
  return low | (<u16>fetch() << 8);
}

@inline function flags(value: u8): u8 {
  zero = value == 0;
  negative = (value & 0x80) != 0;
  return value;
}

function push(value: u8): void { write(0x100 | u16(sp--), value); }
function pull(): u8 { return read(0x100 | u16(++sp)); }

function add(value: u8): void {
  const sum = <u32>a + value + u32(carry);
  overflow = (~(<u32>a ^ value) & (<u32>a ^ sum) & 0x80) != 0;
  carry = sum > 0xff;
  a = flags(<u8>sum);
}

function compare(register: u8, value: u8): void {
  carry = register >= value;
  flags(register - value);
}

function branch(taken: bool): i32 {
  const offset = <i8>fetch();
  if (!taken) return 2;
  pc += <u16>offset;
  return 3;
}

/** Executes one instruction, and returns the cycles that it took. */
function step(): i32 {
  switch (fetch()) {
    case 0x05: a = flags(a | read(fetch())); return 3;
    case 0x09: a = flags(a | fetch()); return 2;
    case 0x0a: carry = a >= 0x80; a = flags(a << 1); return 2;
    case 0x10: return branch(!negative);
    case 0x18: carry = false; return 2;
    case 0x20: { const target = absolute(); push(u8(--pc >> 8)); push(<u8>pc); pc = target; return 6; }
    case 0x25: a = flags(a & read(fetch())); return 3;
    case 0x29: a = flags(a & fetch()); return 2;
    case 0x2a: { const low = u8(carry); carry = a >= 0x80; a = flags((a << 1) | low); return 2; }
    case 0x30: return branch(negative);
    case 0x38: carry = true; return 2;
    case 0x45: a = flags(a ^ read(fetch())); return 3;
    case 0x48: push(a); return 3;
    case 0x49: a = flags(a ^ fetch()); return 2;
    case 0x4a: carry = (a & 1) != 0; a = flags(a >> 1); return 2;
    case 0x4c: pc = absolute(); return 3;
    case 0x50: return branch(!overflow);
    case 0x60: { const low = <u16>pull(); pc = (low | (<u16>pull() << 8)) + 1; return 6; }
    case 0x65: add(read(fetch())); return 3;
    case 0x68: a = flags(pull()); return 4;
    case 0x69: add(fetch()); return 2;
    case 0x70: return branch(overflow);
    case 0x7d: add(read(absolute() + x)); return 4;
    case 0x84: write(fetch(), y); return 3;
    case 0x85: write(fetch(), a); return 3;
    case 0x86: write(fetch(), x); return 3;
    case 0x88: y = flags(y - 1); return 2;
    case 0x8a: a = flags(x); return 2;
    case 0x8d: write(absolute(), a); return 4;
    case 0x90: return branch(!carry);
    case 0x98: a = flags(y); return 2;
    case 0x99: write(absolute() + y, a); return 5;
    case 0x9a: sp = x; return 2;
    case 0x9d: write(absolute() + x, a); return 5;
    case 0xa0: y = flags(fetch()); return 2;
    case 0xa2: x = flags(fetch()); return 2;
    case 0xa5: a = flags(read(fetch())); return 3;
    case 0xa8: y = flags(a); return 2;
    case 0xa9: a = flags(fetch()); return 2;
    case 0xaa: x = flags(a); return 2;
    case 0xad: a = flags(read(absolute())); return 4;
    case 0xb0: return branch(carry);
    case 0xb9: a = flags(read(absolute() + y)); return 4;
    case 0xbd: a = flags(read(absolute() + x)); return 4;
    case 0xc0: compare(y, fetch()); return 2;
    case 0xc6: { const at = fetch(); write(at, flags(read(at) - 1)); return 5; }
    case 0xc8: y = flags(y + 1); return 2;
    case 0xc9: compare(a, fetch()); return 2;
    case 0xca: x = flags(x - 1); return 2;
    case 0xd0: return branch(!zero);
    case 0xdd: compare(a, read(absolute() + x)); return 4;
    case 0xe0: compare(x, fetch()); return 2;
    case 0xe6: { const at = fetch(); write(at, flags(read(at) + 1)); return 5; }
    case 0xe8: x = flags(x + 1); return 2;
    case 0xe9: add(~fetch()); return 2;
    case 0xea: return 2;
    case 0xf0: return branch(zero);
  }
  return unreachable();
}

export function frame(): void {
  while (cycles < CYCLES_PER_FRAME) cycles += step();
  cycles -= CYCLES_PER_FRAME;
}

export function run(n: i32): i32 {
  memory.copy(RAM + ORIGIN, changetype<usize>(PROGRAM), PROGRAM.length);
  for (let i = 0; i < n; i++) frame();
  return output ^ pc ^ (<u32>a << 16) ^ (<u32>x << 24);
}
