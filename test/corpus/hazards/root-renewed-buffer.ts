// The library's URI encoder holds its buffer only as a number while `__renew` allocates a larger one.

export function run(): i32 {
  const text = "name=John Smith&city=New York".repeat(4);
  const expected = "name%3DJohn%20Smith%26city%3DNew%20York".repeat(4);
  let right = 0;
  for (let i = 0; i < 8; i++) right += i32(encodeURIComponent(text) == expected);
  return right;
}
