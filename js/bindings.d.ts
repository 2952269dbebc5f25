// What bindings/bindings.cpp exports, through the glue that Emscripten writes.

declare module "#core" {
  export interface Reply {
    /** `{report, warnings, dumps}` or `{error}`. */
    json?: string;
    binary: Uint8Array<ArrayBuffer>;
    text: string;
    mappings?: string;
  }

  /** Returns whether the run is to go on. */
  export type ProgressHandler = (stage: string, fraction: number) => boolean;

  export interface Bindings {
    optimize(input: Uint8Array, options: object): Reply;
    validate(input: Uint8Array): Pick<Reply, "json">;
    listPasses(): { name: string; summary: string }[];
    listSchedule(level: string): string[];
    /** Exists in the build with threads. */
    PThread?: {
      unusedWorkers: unknown[];
      allocateUnusedWorker(): void;
      loadWasmModuleToWorker(worker: unknown): Promise<unknown>;
      terminateAllThreads(): void;
    };
  }

  /** Adds the bindings to `settings`, before it returns. */
  export default function initialize(settings: object): Promise<Bindings>;
}

declare module "#core-threads" {
  export { default } from "#core";
}
