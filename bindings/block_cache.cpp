// Passes make and drop many small tables for each function. Each thread keeps the blocks that it
// frees, so that most allocations need neither the allocator's search nor its one lock. mimalloc
// does the same, but holds on to far more memory.

#include <cstdlib>
#include <new>
#include <utility>

namespace {

// The allocator hands out multiples of this, less a header.
constexpr size_t kStepBytes = 16;
constexpr size_t kHeaderBytes = 4;
constexpr size_t kClassCount = 128;
constexpr size_t kMaxCachedBytes = kClassCount * kStepBytes - kHeaderBytes;
constexpr size_t kMaxBlocksPerClass = 32;

struct FreeBlock {
  FreeBlock* next;
  size_t depth;
};

constinit thread_local FreeBlock* freeBlocks[kClassCount] = {};
// Zero except while a ThreadCleanUp stands ready to free what is kept.
constinit thread_local size_t blocksPerClass = 0;

size_t classOf(size_t bytes) { return (bytes + kHeaderBytes - 1) / kStepBytes; }

// Apart from `freeBlocks`, each use of which would otherwise test whether this is registered yet.
struct ThreadCleanUp {
  ThreadCleanUp() { blocksPerClass = kMaxBlocksPerClass; }
  ~ThreadCleanUp() {
    blocksPerClass = 0;
    for (FreeBlock*& first : freeBlocks) {
      while (first != nullptr) std::free(std::exchange(first, first->next));
    }
  }
};

[[gnu::noinline]] void* allocate(size_t bytes) {
  static thread_local const ThreadCleanUp cleanUp;
  if (bytes <= kMaxCachedBytes) bytes = (classOf(bytes) + 1) * kStepBytes - kHeaderBytes;
  void* block = std::malloc(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace

[[gnu::noinline]] void* operator new(size_t bytes) {
  if (bytes > kMaxCachedBytes) return allocate(bytes);
  FreeBlock*& first = freeBlocks[classOf(bytes)];
  FreeBlock* block = first;
  if (block == nullptr) return allocate(bytes);
  first = block->next;
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }

[[gnu::noinline]] void operator delete(void* block, size_t bytes) noexcept {
  if (bytes > kMaxCachedBytes || block == nullptr) return std::free(block);
  FreeBlock*& first = freeBlocks[classOf(bytes)];
  const size_t depth = first == nullptr ? 0 : first->depth + 1;
  if (depth == blocksPerClass) return std::free(block);
  first = new (block) FreeBlock{first, depth};
}
