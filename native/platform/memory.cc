#include "platform/memory.h"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

// A sanitizer can only guard what malloc gives.
#if defined(__linux__) && !defined(NUMEN_SANITIZED)
#include <sys/mman.h>
#define NUMEN_HUGE_PAGES 1
#endif

namespace numen {

#ifdef NUMEN_HUGE_PAGES
namespace {

constexpr size_t kHugePage = 2 << 20, kLargestSmallPage = 64 << 10, kLeastMapped = 384 << 10;

char* mapAligned(size_t size) {
  void* mapped = mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  const size_t before = -reinterpret_cast<uintptr_t>(mapped) % kHugePage;
  char* block = static_cast<char*>(mapped) + before;
  if (before > 0) munmap(mapped, before);
  munmap(block + size, kHugePage - before);
  madvise(block, size, MADV_HUGEPAGE);
  return block;
}

}  // namespace
#endif

void* growBlock(void* block, size_t& size, size_t wanted) {
#ifdef NUMEN_HUGE_PAGES
  if (wanted >= kLeastMapped) {
    wanted = (wanted + kHugePage - 1) / kHugePage * kHugePage;
    char* larger = mapAligned(wanted);
    // Remapping moves the pages without copying them.
    if (size < kLeastMapped || mremap(block, size, wanted, MREMAP_MAYMOVE | MREMAP_FIXED, larger) == MAP_FAILED) {
      if (block) std::memcpy(larger, block, size);
      freeBlock(block, size);
    }
    size = wanted;
    return larger;
  }
#endif
  void* larger = std::realloc(block, wanted);
  if (!larger) throw std::bad_alloc();
  size = wanted;
  return larger;
}

void* exactBlock(size_t& size) {
#ifdef NUMEN_HUGE_PAGES
  if (size >= kLeastMapped) {
    size = (size + kLargestSmallPage - 1) / kLargestSmallPage * kLargestSmallPage;
    return mapAligned(size);
  }
#endif
  size_t none = 0;
  return growBlock(nullptr, none, size);
}

void freeBlock(void* block, [[maybe_unused]] size_t size) {
#ifdef NUMEN_HUGE_PAGES
  if (size >= kLeastMapped) return void(munmap(block, size));
#endif
  std::free(block);
}

}  // namespace numen
