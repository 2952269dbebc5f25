// Lays out each memory's active data segments anew: what later segments overwrite goes, neighbours
// join, and long runs of zeros are left out.
//
//  - Zeros are left out, and gaps filled, only in a memory that is neither imported nor shared, or
//    in an imported one that the host promises to be zero-filled.
//  - Nothing changes if any active segment may trap, since the host can see what was written before
//    the trap, or if two memories are imported, since they may be the same one.
//  - Nothing changes for a memory if code names one of its active segments.
//  - The number of segments stays within what engines accept.
//
// Linear in the bytes, and O(n log n) in the segments.

#include <algorithm>

#include "stack/keyed_index.h"
#include "stack/module/references.h"
#include "stack/module/segments.h"
#include "stack/passes.h"
#include "wasm/binary.h"
#include "wasm/limits.h"
#include "wasm/memory_image.h"

namespace whittle {
namespace {

// Zeros compress to almost nothing and a segment's header does not, so a split must save this much.
constexpr u64 kMinBytesSavedBySplit = 3;

constexpr u64 kMostUnsplitZeros = 6;

struct DataRun {
  u64 end() const { return start + bytes.size(); }

  u64 start;
  std::span<const u8> bytes;
  bool startsRegion;  // The input did not write all that lies between it and the run before.
};

class DataPacker {
 public:
  DataPacker(const Module& module, u32 memory, bool startsAsZeros)
      : module_(module), memory_(memory), startsAsZeros_(startsAsZeros), image_(module, memory) {}

  std::vector<DataSegment> pack(size_t maxSegments) const {
    const std::vector<DataRun> runs = findRuns();
    const std::vector<u8> splitsBefore = chooseSplits(runs, maxSegments);
    std::vector<DataSegment> packed;
    for (size_t i = 0; i < runs.size(); ++i) {
      if (splitsBefore[i])
        packed.push_back({.memory = memory_, .offset = {offsetOf(runs[i].start)}});
      std::vector<u8>& bytes = packed.back().bytes;
      bytes.resize(runs[i].start - packed.back().offset.front().wide());
      bytes.insert(bytes.end(), runs[i].bytes.begin(), runs[i].bytes.end());
    }
    return packed;
  }

 private:
  Instr offsetOf(u64 address) const {
    return Instr::ofWide(module_.memories[memory_].limits.is64 ? Op::I64Const : Op::I32Const,
                         address);
  }

  // The bytes that must be written. Runs of zeros too short to split at are not looked into
  // further.
  std::vector<DataRun> findRuns() const {
    std::vector<DataRun> runs;
    for (const MemoryImage::Region& region : image_.regions()) {
      const std::span<const u8> bytes = region.bytes;
      if (!startsAsZeros_) {
        if (!bytes.empty()) runs.push_back({region.start, bytes, true});
        continue;
      }
      const size_t earlierRuns = runs.size();
      for (size_t next = 0; next < bytes.size(); ++next) {
        if (bytes[next] == 0) continue;
        const size_t first = next;
        size_t last = next;
        for (; next + 1 < bytes.size() && next - last <= kMostUnsplitZeros; ++next) {
          if (bytes[next + 1] != 0) last = next + 1;
        }
        runs.push_back({region.start + first, bytes.subspan(first, last + 1 - first),
                        runs.size() == earlierRuns});
      }
    }
    return runs;
  }

  // Splits at the gaps that are longer than a header, or at the longest of them.
  std::vector<u8> chooseSplits(const std::vector<DataRun>& runs, size_t maxSegments) const {
    std::vector<KeyedIndex> gaps;
    for (u32 i = 0; i < runs.size(); ++i) {
      // Flags, the offset and its `end`, a length, and perhaps the memory.
      const u64 header = 3 + encodedSize(offsetOf(runs[i].start)) + (memory_ != 0);
      const u64 gap = i == 0 || !startsAsZeros_ ? ~u64{0} : runs[i].start - runs[i - 1].end();
      const u64 margin = runs[i].startsRegion ? 0 : kMinBytesSavedBySplit;
      if (gap >= header + margin) gaps.push_back({gap, i});
    }
    if (gaps.size() > maxSegments) {
      sortByKey(gaps);
      gaps.erase(gaps.begin(), gaps.end() - static_cast<std::ptrdiff_t>(maxSegments));
    }
    std::vector<u8> splitsBefore(runs.size());
    for (const auto [gap, run] : gaps) splitsBefore[run] = true;
    return splitsBefore;
  }

  const Module& module_;
  u32 memory_;
  bool startsAsZeros_;
  MemoryImage image_;
};

bool startsAsZeros(const Memory& memory, const ModuleContext& context) {
  return memory.import ? context.zeroFilledMemory : !memory.limits.isShared;
}

bool isStartUpPredictable(const Module& module) {
  const auto isImported = [](const Memory& memory) { return memory.import.has_value(); };
  return std::ranges::count_if(module.memories, isImported) <= 1 &&
         std::ranges::all_of(module.data, [&](const DataSegment& segment) {
           return segment.mode != SegmentMode::Active || offsetInBounds(module, segment);
         });
}

std::vector<u8> findMemoriesWithNamedSegments(Module& module) {
  std::vector<u8> isNamed(module.memories.size());
  if (!module.codeMayNameData) return isNamed;
  for (u32 function = 0; function < module.functions.size(); ++function) {
    forEachReference(module, Space::Function, function, [&](Space space, u32& index) {
      if (space == Space::Data && module.data[index].mode == SegmentMode::Active) {
        isNamed[module.data[index].memory] = true;
      }
    });
  }
  return isNamed;
}

}  // namespace

void packData(Module& module, const ModuleContext& context) {
  if (module.data.empty() || !isStartUpPredictable(module)) return;
  const std::vector<u8> isNamed = findMemoriesWithNamedSegments(module);
  const Grouped<u32> byMemory = activeDataByMemory(module);
  std::vector<u8> isReplaced(module.data.size());
  size_t count = module.data.size();
  for (u32 memory = 0; memory < module.memories.size(); ++memory) {
    const std::span<const u32> segments = byMemory[memory];
    if (segments.empty() || isNamed[memory]) continue;
    count -= segments.size();
    const size_t room = std::max(
        segments.size(), size_t{kMaxDataSegments} - std::min(count, size_t{kMaxDataSegments}));
    const DataPacker packer(module, memory, startsAsZeros(module.memories[memory], context));
    for (DataSegment& segment : packer.pack(room)) {
      module.data.push_back(std::move(segment));
      ++count;
    }
    for (const u32 segment : segments) isReplaced[segment] = true;
  }
  isReplaced.resize(module.data.size());
  Ordering ordering = currentOrdering(module);
  std::erase_if(ordering[Space::Data], [&](u32 segment) { return isReplaced[segment] != 0; });
  renumber(module, ordering, context.workers);
}

}  // namespace whittle
