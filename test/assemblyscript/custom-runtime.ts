// A runtime that only ever takes memory.

let top: usize = 0;

@global export function __new(size: usize, id: u32): usize {
  const object = (max(top, __heap_base) + 20 + 15) & ~15;
  store<u32>(object - 8, id);
  store<u32>(object - 4, size as u32);
  top = object + size;
  return object;
}

@global export function __renew(old: usize, size: usize): usize {
  const object = __new(size, load<u32>(old - 8));
  memory.copy(object, old, min(size, load<u32>(old - 4)));
  return object;
}

@global export function __link(parent: usize, child: usize, expectMultiple: bool): void {}

@global export function __visit(object: usize, cookie: u32): void {}
