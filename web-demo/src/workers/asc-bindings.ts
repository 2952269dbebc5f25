// What asc knows of a program's exports, which the binary has lost.

import type { Function as AscFunction, FunctionPrototype, Program } from "assemblyscript";
import { type Signature, SOURCE_NAME } from "../model.js";

/** "~lib/array/Array<~lib/string/String>" becomes "Array<string>". */
const spell = (type: { toString(): string }) =>
  type
    .toString()
    .replace(/[^\s<>(),|]*\//g, "")
    .replace(/\bString\b/g, "string");

function signatureOf(name: string, instance: AscFunction): Signature {
  const { parameterTypes, requiredParameters, returnType } = instance.signature;
  const parameters = parameterTypes.map((type, index) => ({
    name: instance.getParameterName(index),
    type: spell(type),
    isOptional: index >= requiredParameters,
  }));
  return { name, parameters, result: spell(returnType) };
}

function signaturesOf(program: Program): Signature[] {
  const files = [...program.filesByName.values()];
  const exports = files.find(({ source }) => source.normalizedPath === SOURCE_NAME)?.exports ?? [];
  return [...exports].flatMap(([name, element]) => {
    // Only a function that is not generic has an instance without type arguments.
    const instance: unknown = (element as Partial<FunctionPrototype>).instances?.get("");
    const isFunction = (it: unknown): it is AscFunction => Boolean(it && "signature" in Object(it));
    return isFunction(instance) ? [signatureOf(name, instance)] : [];
  });
}

/** A transform that reads the signatures, and keeps the program's imports out of the bindings. */
export function bindingsTransform(onSignatures: (signatures: Signature[]) => void) {
  return class {
    declare program: Program;

    afterCompile(): void {
      onSignatures(signaturesOf(this.program));
      // Bindings hold the JavaScript of `@external.js` and reach every global, so a link could
      // run any script with them. The runner has imports of its own.
      this.program.moduleImports.clear();
    }
  };
}
