// Replaces a block parameter whose arguments are all one value, or itself, with that value.
//
// A parameter that stays has two different arguments, and is looked at again only when one of those
// two is replaced. It then goes on from where it stopped, so the whole is nearly linear.

#include <utility>

#include "passes/passes.h"

namespace whittle {
namespace {

class RedundantParams {
 public:
  explicit RedundantParams(Function& fn) : fn_(fn) {}

  void run() {
    for (const Block block : fn_.blocks().subspan(1)) {
      for (const Value param : fn_.params(block)) work_.push_back({param, 0, 0});
    }
    if (work_.empty()) return;
    std::reverse(work_.begin(), work_.end());
    firstWatcher_.assign(fn_.valueCount(), kNone);
    while (!work_.empty()) {
      const Scan scan = work_.back();
      work_.pop_back();
      if (fn_.blockOf(scan.param)) resume(scan);
    }
  }

 private:
  // The arguments before `next` are all the parameter itself or the one at `sole`.
  struct Scan {
    Value param;
    u32 sole, next;
  };
  struct Watcher {
    u32 scan;
    u32 nextWatcher;
  };

  void resume(Scan scan) {
    const u32 count = static_cast<u32>(fn_.predecessors(fn_.blockOf(scan.param)).size());
    for (; scan.next < count; ++scan.next) {
      const Value sole = fn_.operand(scan.param, scan.sole);
      const Value argument = fn_.operand(scan.param, scan.next);
      if (sole == scan.param) {
        scan.sole = scan.next;
      } else if (argument != sole && argument != scan.param) {
        stopped_.push_back(scan);
        watch(sole);
        watch(argument);
        return;
      }
    }
    fn_.replace(scan.param, fn_.operand(scan.param, scan.sole));
    for (u32 at = firstWatcher_[scan.param]; at != kNone; at = watchers_[at].nextWatcher) {
      Scan& waiting = stopped_[watchers_[at].scan];
      if (waiting.param) work_.push_back(std::exchange(waiting, {}));
    }
  }

  void watch(Value value) {
    if (fn_.op(value) != Op::Param) return;
    watchers_.push_back({static_cast<u32>(stopped_.size() - 1), firstWatcher_[value]});
    firstWatcher_[value] = static_cast<u32>(watchers_.size() - 1);
  }

  Function& fn_;
  std::vector<Scan> work_, stopped_;
  IdMap<Value, u32> firstWatcher_;
  std::vector<Watcher> watchers_;
};

}  // namespace

void removeRedundantParams(Function& fn, Context& /*context*/) { RedundantParams(fn).run(); }

}  // namespace whittle
