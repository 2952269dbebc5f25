// Everything slow happens in one of these, so the page never waits.

import { WorkerClient } from "./client.js";
import type { CompilerApi } from "./compiler.js";
import CompilerWorker from "./compiler.js?worker";
import type { LayoutApi } from "./layout.js";
import LayoutWorker from "./layout.js?worker";
import type { OptimizerApi } from "./optimizer.js";
import OptimizerWorker from "./optimizer.js?worker";
import type { RunnerApi } from "./runner.js";
import RunnerWorker from "./runner.js?worker";

export const compiler = new WorkerClient<CompilerApi>(() => new CompilerWorker());
export const optimizer = new WorkerClient<OptimizerApi>(() => new OptimizerWorker());
// More optimizers, so that each can be interrupted without the others.
export const printer = new WorkerClient<OptimizerApi>(() => new OptimizerWorker());
export const tracer = new WorkerClient<OptimizerApi>(() => new OptimizerWorker());
export const runner = new WorkerClient<RunnerApi>(() => new RunnerWorker());
export const layout = new WorkerClient<LayoutApi>(() => new LayoutWorker());
