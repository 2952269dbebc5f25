import { pathToFileURL } from "node:url";
import { transpileBytes } from "@bytecodealliance/jco-transpile";
import { beforeAll, expect, test } from "@jest/globals";
import { assemble, disassemble } from "../harness/index.js";
import { usePackedProject } from "./project.js";

const project = usePackedProject();
let whittle;
beforeAll(async () => {
  whittle = await import(pathToFileURL(project.path("node_modules/whittle-wasm/dist/index.js")));
});

// The nested component has two modules, and one imports from the other more than it uses.
const COMPONENT = `(component
  (component $inner
    (core module $library
      (func (export "double") (param i32) (result i32) (i32.mul (local.get 0) (i32.const 2)))
      (func (export "spare")))
    (core module $main
      (import "library" "double" (func $double (param i32) (result i32)))
      (import "library" "spare" (func))
      (func $unused (result f64) f64.const 1234.5)
      (func (export "run") (param i32) (result i32)
        (i32.add (call $double (local.get 0)) (i32.add (i32.const 1) (i32.const 2)))))
    (core instance $l (instantiate $library))
    (core instance $m (instantiate $main (with "library" (instance $l))))
    (func (export "run") (param "x" u32) (result u32) (canon lift (core func $m "run"))))
  (instance $i (instantiate $inner))
  (export "run" (func $i "run"))
  (@custom "note" "kept"))`;

test("the core modules of a component are optimized, and it still runs", async () => {
  const input = await assemble(COMPONENT);
  project.write("in.wasm", input);
  expect(project.spawn("npx", ["whittle", "in.wasm", "-o", "out.wasm"]).status).toBe(0);
  const output = project.read("out.wasm");
  expect(output.length).toBeLessThan(input.length);
  expect(await disassemble(output)).toMatch(/^(?![^]*1234\.5)[^]*"note"/);

  const { files } = await transpileBytes(output, { name: "component" });
  for (const [name, contents] of Object.entries(files)) project.write(`js/${name}`, contents);
  const script = 'import("./js/component.js").then(({ run }) => console.log(run(20)))';
  expect(project.spawn(process.execPath, ["-e", script]).stdout).toBe("43\n");
});

test("a fault in a core module has its offset in the component", async () => {
  const input = await assemble("(component (core module) (core module (func i64.eqz)))");
  for (const call of [whittle.optimize, whittle.validate]) {
    const { code, offset } = await call(input).catch((error) => error);
    expect([code, input[offset]]).toEqual(["invalid", 0x50]);
  }
});

test("what cannot be done to a component is refused", async () => {
  const input = await assemble(COMPONENT);
  await expect(whittle.optimize(input.subarray(0, 60))).rejects.toThrow("truncated");
  await expect(whittle.optimize(input, { text: true })).rejects.toThrow("no text");
});
