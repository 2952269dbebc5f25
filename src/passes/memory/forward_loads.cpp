// Reuses what memory and globals are known to hold:
//
//   store p, x;  y = load p     =>  y is x
//   x = load p;  y = load p     =>  y is x
//   x = load p;  store p, x     =>  no store
//
// The earlier access must lie on every path, with no write that may overlap it in between. It has
// not trapped, so the later one cannot. Shared memory is left alone.
//
// One walk in reverse postorder with a bounded set of known places. A loop's header keeps those
// that the loop cannot change.

#include <algorithm>

#include "analysis/loop_writes.h"
#include "passes/memory/passes.h"
#include "ssa/emitter.h"

namespace whittle {
namespace {

// The oldest makes way for a new one.
constexpr size_t kMaxKnownPlaces = 32;

u32 byteWidthOf(Type type) {
  if (type == Type::V128) return 16;
  return type == Type::I64 || type == Type::F64 ? 8 : 4;
}

// The instruction that gives the bits of one type as another, or Nop.
Op reinterpretation(Type from, Type to) {
  if (from == Type::I32 && to == Type::F32) return Op::F32ReinterpretI32;
  if (from == Type::F32 && to == Type::I32) return Op::I32ReinterpretF32;
  if (from == Type::I64 && to == Type::F64) return Op::F64ReinterpretI64;
  if (from == Type::F64 && to == Type::I64) return Op::I64ReinterpretF64;
  return Op::Nop;
}

class LoadForwarder {
 public:
  LoadForwarder(Function& fn, Context& context)
      : fn_(fn),
        context_(context),
        loops_(context.loops()),
        loopWrites_(fn, context.program, loops_),
        atEnd_(fn.blockCount()) {}

  void run() {
    for (const Block block : fn_.blocks()) {
      enter(block);
      for (const Value value : fn_.insts(block)) visit(value);
      atEnd_[block].assign(arena_, known_);
    }
    // Only now, because loopWrites_ refers to them.
    for (const Value store : redundantStores_) fn_.remove(store);
  }

 private:
  // The place holds the low bytes of the value, unless `op` is a vector load that widens them.
  struct Content {
    Place place;
    Value value;
    Op op;
  };

  template <typename Predicate>
  void forget(Predicate isStale) {
    std::erase_if(known_, [&](u32 index) { return isStale(contents_[index].place); });
  }

  void enter(Block block) {
    known_.clear();
    bool isFirst = true;
    for (const Edge edge : fn_.predecessors(block)) {
      if (isBackEdge(fn_, edge.block, block)) continue;
      const std::span<const u32> incoming = atEnd_[edge.block].span();
      if (isFirst) {
        known_.assign(incoming.begin(), incoming.end());
      } else {
        std::erase_if(known_,
                      [&](u32 index) { return !std::ranges::binary_search(incoming, index); });
      }
      isFirst = false;
    }
    if (!loops_.isHeader(block)) return;
    forget([&](const Place& place) { return loopWrites_.mayChange(loops_.loopOf(block), place); });
  }

  void visit(Value value) {
    const Place place = placeOf(fn_, value);
    if (place) {
      isWrite(fn_, value) ? visitStore(value, place) : visitLoad(value, place);
    } else if (!known_.empty()) {
      const Effects effects = effectsOnReturn(context_.program, fn_, value);
      if (!effects.hasAny(kWritesState | Effect::Host)) return;
      const GlobalSet globals = globalsWrittenOnReturn(context_.program, fn_, value);
      forget([&](const Place& known) { return mayChange(effects, globals, known); });
    }
  }

  void visitLoad(Value load, const Place& place) {
    const Content* content = find(place);
    const Value known = content ? read(*content, load) : Value();
    if (known) {
      fn_.replace(load, known);
    } else {
      remember({place, load, fn_.op(load)});
    }
  }

  void visitStore(Value store, const Place& place) {
    const Value stored = fn_.operands(store).back();
    const Content* content = find(place);
    if (content && content->value == stored) {
      redundantStores_.push_back(store);
      return;
    }
    forget([&](const Place& known) { return mayOverlap(fn_, context_.program, known, place); });
    remember({place, stored, fn_.op(store)});
  }

  const Content* find(const Place& place) const {
    for (size_t i = known_.size(); i-- > 0;) {
      if (repeats(contents_[known_[i]].place, place)) return &contents_[known_[i]];
    }
    return nullptr;
  }

  void remember(const Content& content) {
    if (known_.size() == kMaxKnownPlaces) known_.erase(known_.begin());
    known_.push_back(static_cast<u32>(contents_.size()));
    contents_.push_back(content);
  }

  // There, the expressions that use a global are worth sharing even at a size level.
  bool isInHotLoop(Value load) const {
    const Program& program = context_.program;
    return program.awaitsInlining && program.summaries[fn_.index()].heat > kRare &&
           loops_.depth(fn_.blockOf(load)) > 0;
  }

  // What the load would give, or none if it is better left as it is.
  Value read(const Content& content, Value load) {
    const Value value = content.value;
    const Type type = fn_.type(load);
    const Op op = fn_.op(load);
    if (op == Op::GlobalGet) {
      // A local costs more bytes than a second global.get.
      if (favorsSize(context_.goal) && !fn_.isConstant(value) && !isInHotLoop(load)) return {};
      return fn_.type(value) == type ? value : Value();
    }
    if (op == content.op) return value;
    if (content.place.bytes == byteWidthOf(type)) {
      if (fn_.type(value) == type) return value;
      const Op cast = reinterpretation(fn_.type(value), type);
      return cast == Op::Nop ? Value() : Emitter(fn_, load).emit(cast, {value});
    }
    if (fn_.type(value) != Type::I32 || (op != Op::I32Load8U && op != Op::I32Load16U)) return {};
    if (favorsSize(context_.goal) && !fn_.isConstant(value)) return {};
    const Value mask = fn_.i32(op == Op::I32Load8U ? 0xff : 0xffff);
    return Emitter(fn_, load).emit(Op::I32And, {value, mask});
  }

  Function& fn_;
  Context& context_;
  const Loops& loops_;
  const LoopWrites loopWrites_;
  std::vector<Content> contents_;
  std::vector<u32> known_;  // Ascending indices into contents_.
  Arena arena_;
  IdMap<Block, ArenaList<u32>> atEnd_;
  std::vector<Value> redundantStores_;
};

}  // namespace

void forwardLoads(Function& fn, Context& context) { LoadForwarder(fn, context).run(); }

}  // namespace whittle
