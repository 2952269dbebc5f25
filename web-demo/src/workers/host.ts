// What a program can import. Every build sees the same, so that their results can be compared.

export interface AbortPlace {
  source?: string;
  line: number;
}

/** The program called AssemblyScript's `abort`. */
export class Abort extends Error {
  constructor(
    message: string,
    readonly place?: AbortPlace,
  ) {
    super(message);
  }
}

const ignore = () => undefined;
const CONSTANT_IMPORTS = new Map<string, () => unknown>([
  ["seed", () => 1],
  ["Date.now", () => 0],
  ["performance.now", () => 0],
  ["trace", ignore],
  ["console.log", ignore],
]);

/** The imports of one instance. */
export class Host {
  /** Unknown until the start function has ended. */
  memory: unknown;

  importsOf(module: WebAssembly.Module): WebAssembly.Imports {
    const imports = new Map<string, WebAssembly.ModuleImports>();
    for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
      const missing = () => {
        throw new Error(`The playground cannot provide the ${kind} ${from}.${name}`);
      };
      if (kind !== "function") missing();
      const known = name === "abort" ? this.abort : CONSTANT_IMPORTS.get(name);
      imports.set(from, { ...imports.get(from), [name]: (from === "env" && known) || missing });
    }
    return Object.fromEntries(imports);
  }

  private readonly abort = (message = 0, source = 0, line = 0) => {
    const fallback = this.memory ? "no message" : "a message that cannot be read during start-up";
    const place = line > 0 ? { source: this.readString(source), line } : undefined;
    throw new Abort(this.readString(message) ?? fallback, place);
  };

  /** An AssemblyScript string is UTF-16, after its size in bytes. */
  private readString(pointer: number): string | undefined {
    if (!pointer || !(this.memory instanceof WebAssembly.Memory)) return undefined;
    const { buffer } = this.memory;
    const start = pointer >>> 0;
    const size = new DataView(buffer).getUint32(start - 4, true);
    return new TextDecoder("utf-16le").decode(new Uint8Array(buffer, start, size).slice());
  }
}
