#pragma once

#include "ssa/body_scan.h"
#include "ssa/call_graph.h"

namespace whittle {

// Sets each Summary::heat. Summary::isAddressTaken and isRecursive must be up to date.
void estimateHeat(Program& program, const CallGraph& graph, std::span<const BodyScan> scans);

}  // namespace whittle
