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
    if (offset > size() || length > size() - offset) fail("an offset is out of range");
    if (file_ && length > 0) {
      const size_t first = offset / kPageBytes, last = (offset + length - 1) / kPageBytes;
      if (last > first + 1 || !isVerified(first) || !isVerified(last)) [[unlikely]]
        verify(first, last);
    }
    return bytes_.data() + offset;
  }

  // Whether so many bytes from a place among its own can be read. They may be unverified.
  bool holds(const uint8_t* from, size_t length) const {
    return length <= static_cast<size_t>(bytes_.data() + size() - from);
  }

  void prefetch(size_t offset) const { numen::prefetch(bytes_.data() + std::min(offset, size())); }

  [[noreturn]] void fail(const char* problem) const;

 private:
  bool isVerified(size_t page) const { return verified_[page].load(std::memory_order_relaxed); }
  void verify(size_t first, size_t last) const;
  void verify(size_t page) const;

  std::string name_;
  const Kernels* kernels_ = nullptr;
  Growing<uint8_t> memory_;
  std::optional<MappedFile> file_;
  std::span<const uint8_t> bytes_;
  mutable std::vector<std::atomic<bool>> verified_;
};

}  // namespace numen
