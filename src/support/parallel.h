#pragma once

#include <memory>

#include "support/function_ref.h"
#include "support/integers.h"

namespace whittle {

// The threads of one run. With a count of 1, or in a build without threads, it starts none.
class Workers {
 public:
  explicit Workers(u32 threadCount);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Calls `job(i)` for each i below `count`, on any thread, and waits. If jobs throw, this rethrows
  // what the lowest index threw, so that errors are deterministic too. Jobs must not nest.
  void forEach(u32 count, FunctionRef<void(u32)> job);

  // Whether the caller is the thread that made this object.
  bool onCallingThread() const;

 private:
  class Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace whittle
