// npm run prove [TABLE]: has Z3 check each rule at its real widths, traps included.

import fs from "node:fs";
import { init, Z3_lbool } from "z3-solver";
import { searchesFor } from "./smt.js";
import { readRules, TABLE } from "./table.js";

const TIMEOUT_MS = 120_000;

const { Z3 } = await init();
Z3.global_param_set("timeout", String(TIMEOUT_MS));
const context = Z3.mk_context(Z3.mk_config());
const solver = Z3.mk_solver(context);
Z3.solver_inc_ref(context, solver);

function describeModel() {
  const model = Z3.model_to_string(context, Z3.solver_get_model(context, solver));
  return model.match(/^[a-z] -> #x\w+/gm)?.join(", ") ?? "any input";
}

/** Why the rule cannot be trusted, if there is a reason. */
async function findFault(rule) {
  for (const search of searchesFor(rule)) {
    Z3.solver_reset(context, solver);
    Z3.solver_from_string(context, solver, search);
    const error = Z3.get_error_code(context);
    if (error) return `the solver refuses it: ${Z3.get_error_msg(context, error)}`;
    const answer = await Z3.solver_check(context, solver);
    if (answer === Z3_lbool.Z3_L_TRUE) return `it is wrong for ${describeModel()}`;
    if (answer !== Z3_lbool.Z3_L_FALSE) return "the solver ran out of time";
  }
}

const [file] = process.argv.slice(2);
const rules = readRules(file ? fs.readFileSync(file, "utf8") : TABLE);
const counts = { proved: 0, tested: 0, failed: 0 };
for (const rule of rules) {
  if (rule.kind === "TESTED_RULE") {
    console.log(`Only tested on edge values: ${rule.name}`);
    counts.tested++;
    continue;
  }
  const fault = await findFault(rule);
  if (fault) console.log(`Not proved: ${rule.name}: ${fault}`);
  counts[fault ? "failed" : "proved"]++;
}
console.log(`${counts.proved} proved, ${counts.tested} only tested, ${counts.failed} failed`);
// The solver's threads would keep the process alive.
process.exit(counts.failed === 0 ? 0 : 1);
