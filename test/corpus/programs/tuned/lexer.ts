// A lexer for a C-like language, which switches on characters and allocates nothing.

const enum Token {
  End, Name, Keyword, Number, Text, Open, Close, Separator, Operator, Assignment, Comparison, Arrow, Invalid,
}

const enum Char {
  Tab = 9, Newline = 10, Return = 13, Space = 32, Bang, Quote, Percent = 37, Ampersand, Apostrophe,
  OpenParen, CloseParen, Star, Plus, Comma, Minus, Dot, Slash, Zero, Colon = 58, Semicolon, Less,
  Equals, Greater, Question, OpenBracket = 91, Backslash, CloseBracket, Caret, Underscore,
  a = 97, e = 101, f, i = 105, l = 108, r = 114, w = 119, OpenBrace = 123, Bar, CloseBrace, Tilde,
}

const SOURCE = `// Finds the entries that are due, and reports them.
function collect(entries, now) {
  let total = 0, names = [];
  for (let index = 0; index < entries.length; index += 1) {
    if (entries[index].due <= now && !entries[index].done) {
      total = total * 31 + (entries[index].weight ^ 1024) % 7.25; // weighted
      names.push("entry \\"" + entries[index].name + '"');
    } else while (total >= 65536 || total != limit_2) total -= total / 2;
  }
  return total == 0 ? null : names.map((name) => ({ name: name, mask: ~total | 255 }));
}
`;

@inline function isDigit(c: i32): bool { return <u32>(c - Char.Zero) < 10; }
function isLetter(c: i32): bool { return <u32>((c | 32) - Char.a) < 26 || c == Char.Underscore; }

@final
class Lexer {
  position: i32 = 0;
  start: i32 = 0;
  line: i32 = 1;

  constructor(readonly text: string) {}

  @inline at(index: i32): i32 { return load<u16>(changetype<usize>(this.text) + (index << 1)); }
  peek(): i32 { return this.position < this.text.length ? this.at(this.position) : 0; }

  skip(c: i32): bool {
    if (this.peek() != c) return false;
    this.position++;
    return true;
  }

  spells(word: string): bool {
    if (this.position - this.start != word.length) return false;
    for (let i = 1; i < word.length; i++) if (this.at(this.start + i) != word.charCodeAt(i)) return false;
    return true;
  }

  isKeyword(): bool {
    switch (this.at(this.start)) {
      case Char.e: return this.spells("else");
      case Char.f: return this.spells("for") || this.spells("function");
      case Char.i: return this.spells("if");
      case Char.l: return this.spells("let");
      case Char.r: return this.spells("return");
      case Char.w: return this.spells("while");
    }
    return false;
  }

  quoted(quote: i32): Token {
    for (let c = this.peek(); c != quote; c = this.peek()) {
      if (!c) return Token.Invalid;
      this.position += c == Char.Backslash ? 2 : 1;
    }
    this.position++;
    return Token.Text;
  }

  next(): Token {
    while (this.position < this.text.length) {
      this.start = this.position;
      const c = this.at(this.position++);
      switch (c) {
        case Char.Newline: this.line++;
        case Char.Tab: case Char.Return: case Char.Space: continue;
        case Char.OpenParen: case Char.OpenBracket: case Char.OpenBrace: return Token.Open;
        case Char.CloseParen: case Char.CloseBracket: case Char.CloseBrace: return Token.Close;
        case Char.Comma: case Char.Semicolon: case Char.Colon: case Char.Dot: return Token.Separator;
        case Char.Quote: case Char.Apostrophe: return this.quoted(c);
        case Char.Question: case Char.Tilde: return Token.Operator;
        case Char.Ampersand: case Char.Bar: this.skip(c); return Token.Operator;
        case Char.Less: case Char.Greater: this.skip(Char.Equals); return Token.Comparison;
        case Char.Bang: return this.skip(Char.Equals) ? Token.Comparison : Token.Operator;
        case Char.Equals:
          if (this.skip(Char.Greater)) return Token.Arrow;
          return this.skip(Char.Equals) ? Token.Comparison : Token.Assignment;
        case Char.Slash:
          if (this.skip(Char.Slash)) {
            while (this.peek() && this.peek() != Char.Newline) this.position++;
            continue;
          }
        case Char.Plus: case Char.Minus: case Char.Star: case Char.Percent: case Char.Caret:
          return this.skip(Char.Equals) ? Token.Assignment : Token.Operator;
      }
      if (isDigit(c)) {
        while (isDigit(this.peek()) || this.peek() == Char.Dot) this.position++;
        return Token.Number;
      }
      if (!isLetter(c)) return Token.Invalid;
      while (isLetter(this.peek()) || isDigit(this.peek())) this.position++;
      return this.isKeyword() ? Token.Keyword : Token.Name;
    }
    return Token.End;
  }
}

function scan(lexer: Lexer, hash: i32): i32 {
  lexer.position = 0;
  for (let token = lexer.next(); token != Token.End; token = lexer.next()) {
    hash = hash * 33 + token + (lexer.position - lexer.start) * lexer.line;
  }
  return hash;
}

export function run(n: i32): i32 {
  const lexer = new Lexer(SOURCE.repeat(8));
  let hash = 0;
  for (let i = 0; i < n; i++) hash = scan(lexer, hash);
  return hash;
}
