#include "support/parallel.h"

#if !defined(__EMSCRIPTEN__) || defined(__EMSCRIPTEN_PTHREADS__)

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace whittle {

class Workers::Pool {
 public:
  explicit Pool(u32 threadCount) {
    for (u32 i = 1; i < threadCount; ++i) threads_.emplace_back([this] { serve(); });
  }
  ~Pool() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    started_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  void forEach(u32 count, FunctionRef<void(u32)> job) {
    std::unique_lock lock(mutex_);
    job_ = &job;
    count_ = count;
    next_ = 0;
    failedIndex_ = kNone;
    started_.notify_all();
    work(lock);
    finished_.wait(lock, [this] { return busy_ == 0; });
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  }

  bool onCallingThread() const { return std::this_thread::get_id() == owner_; }

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      started_.wait(lock, [this] { return stopping_ || next_ < count_; });
      if (stopping_) return;
      work(lock);
      if (busy_ == 0) finished_.notify_one();
    }
  }

  void work(std::unique_lock<std::mutex>& lock) {
    ++busy_;
    lock.unlock();
    for (u32 index = next_++; index < count_; index = next_++) {
      try {
        (*job_)(index);
      } catch (...) {
        recordFailure(index);
      }
    }
    lock.lock();
    --busy_;
  }

  // Indices are handed out in order, so every lower one has started and will finish.
  void recordFailure(u32 index) {
    const std::scoped_lock lock(mutex_);
    next_ = count_;
    if (index > failedIndex_) return;
    failedIndex_ = index;
    failure_ = std::current_exception();
  }

  const std::thread::id owner_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::condition_variable started_, finished_;
  const FunctionRef<void(u32)>* job_ = nullptr;
  u32 count_ = 0;
  std::atomic<u32> next_ = 0;
  u32 busy_ = 0;
  bool stopping_ = false;
  u32 failedIndex_ = kNone;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
};

Workers::Workers(u32 threadCount)
    : pool_(threadCount > 1 ? std::make_unique<Pool>(threadCount) : nullptr) {}

#else

namespace whittle {

class Workers::Pool {
 public:
  void forEach(u32 /*count*/, FunctionRef<void(u32)> /*job*/) {}
  bool onCallingThread() const { return true; }
};

Workers::Workers(u32 /*threadCount*/) {}

#endif

Workers::~Workers() = default;

void Workers::forEach(u32 count, FunctionRef<void(u32)> job) {
  if (pool_ && count > 1) {
    pool_->forEach(count, job);
    return;
  }
  for (u32 index = 0; index < count; ++index) job(index);
}

bool Workers::onCallingThread() const { return !pool_ || pool_->onCallingThread(); }

}  // namespace whittle
