#include "wasm/read/body_reader.h"

#include <algorithm>

#include "wasm/limits.h"

namespace whittle {
namespace {

// Small functions share a job, and with it the reader's scratch memory.
constexpr u32 kBodyBatchBytes = 64 * 1024;

struct BodyBatch {
  u32 begin, end;  // Function indices.
  Features features;
  bool namesData = false;
  std::vector<Vector128> vectors;
};

std::vector<BodyBatch> batchBodies(std::span<const ByteReader> bodies, u32 function) {
  std::vector<BodyBatch> batches;
  u32 bytes = kBodyBatchBytes;
  for (const ByteReader& body : bodies) {
    if (bytes >= kBodyBatchBytes) {
      batches.push_back({.begin = function});
      bytes = 0;
    }
    batches.back().end = ++function;
    bytes += body.remaining();
  }
  return batches;
}

void adoptVectors(Module& module, const BodyBatch& batch, VectorPool& pool) {
  if (batch.vectors.size() == 1) return;
  for (u32 function = batch.begin; function < batch.end; ++function) {
    for (Instr& instr : module.functions[function].code.instrs) {
      if (infoOf(instr.op).immediate == Immediate::V128)
        instr.a = pool.intern(batch.vectors[instr.a]);
    }
  }
}

}  // namespace

Features readBodies(Module& module, std::span<const ByteReader> bodies, const BodyScope& scope,
                    VectorPool& vectors, Workers& workers) {
  const u32 firstDefined = static_cast<u32>(module.functions.size() - bodies.size());
  std::vector<BodyBatch> batches = batchBodies(bodies, firstDefined);
  workers.forEach(static_cast<u32>(batches.size()), [&](u32 job) {
    BodyBatch& batch = batches[job];
    CodeReader reader(module);
    for (u32 index = batch.begin; index < batch.end; ++index) {
      FunctionDefinition& function = module.functions[index];
      const ByteReader& body = bodies[index - firstDefined];
      function.inputBytes = body.remaining();
      try {
        body.checkLimit("bytes in a function", body.remaining(), kMaxBodyBytes);
        function.code = reader.readBody(body, function.type, scope);
      } catch (Error& error) {
        error.functionIndex = index;
        throw;
      }
    }
    batch.features = reader.features();
    batch.namesData = reader.hasNamedData();
    batch.vectors = reader.vectorPool().vectors();
  });
  module.codeMayNameData = std::ranges::any_of(batches, &BodyBatch::namesData);
  Features features;
  for (const BodyBatch& batch : batches) {
    features |= batch.features;
    adoptVectors(module, batch, vectors);
  }
  return features;
}

}  // namespace whittle
