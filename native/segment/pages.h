#pragma once

#include <atomic>
#include <optional>
#include <vector>

#include "kernels/kernels.h"
#include "platform/growing.h"
#include "platform/mapped_file.h"
#include "segment/format.generated.h"

namespace numen {

// The bytes of a segment. A file's pages are verified when they are first needed.
class Pages {
 public:
  explicit Pages(Growing<uint8_t> bytes);
  // The file holds `size` bytes and then a checksum for each page. `checksum` covers those checksums.
  Pages(const Kernels& kernels, std::string path, size_t size, uint32_t checksum);

  const std::string& name() const { return name_; }
  size_t size() const { return bytes_.size(); }
  size_t heapSize() const { return memory_.size(); }

  NUMEN_INLINE const uint8_t* need(size_t offset, size_t length) const {
    const size_t page = std::min(offset / kPageBytes, lastPage_);
    const size_t soundEnd = (page + soundPages_[page].load(std::memory_order_relaxed)) * kPageBytes;
    // The second test is for a sum that wraps, and is folded away wherever both are known to be small.
    if (offset + length > std::min(soundEnd, size()) || offset + length < offset) [[unlikely]]
      verify(offset, length);
    return bytes_.data() + offset;
  }

  void prefetch(size_t offset) const { numen::prefetch(bytes_.data() + std::min(offset, size())); }

  [[noreturn]] void fail(const char* problem) const;

 private:
  void verify(size_t offset, size_t length) const;
  void verifyPage(size_t page) const;

  std::string name_;
  const Kernels* kernels_ = nullptr;
  Growing<uint8_t> memory_;
  std::optional<MappedFile> file_;
  std::span<const uint8_t> bytes_;
  size_t lastPage_ = 0;
  // For each page, how many from it on are known to be sound. Every read looks here, so it is kept small.
  mutable std::vector<std::atomic<uint8_t>> soundPages_;
};

}  // namespace numen
