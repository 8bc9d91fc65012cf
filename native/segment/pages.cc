#include "segment/pages.h"

#include "platform/error.h"

namespace numen {

Pages::Pages(Growing<uint8_t> bytes)
    : name_("A segment in memory"), memory_(std::move(bytes)), bytes_(memory_.view()) {}

Pages::Pages(const Kernels& kernels, std::string path, size_t size, uint32_t checksum)
    : name_(std::move(path)), kernels_(&kernels), file_(std::in_place, name_) {
  const size_t pageCount = (size + kPageBytes - 1) / kPageBytes;
  if (file_->bytes().size() != size + pageCount * 4) fail("its size is wrong");
  if (kernels.crc32c(file_->bytes().data() + size, pageCount * 4) != checksum) fail("its checksums are wrong");
  bytes_ = file_->bytes().first(size);
  verified_ = std::vector<std::atomic<bool>>(pageCount);
}

void Pages::fail(const char* problem) const { throwCorrupt(name_, problem); }

void Pages::verify(size_t first, size_t last) const {
  for (size_t page = first; page <= last; page++) {
    if (!isVerified(page)) verify(page);
  }
}

void Pages::verify(size_t page) const {
  const size_t start = page * kPageBytes;
  const uint32_t found = kernels_->crc32c(bytes_.data() + start, std::min<size_t>(kPageBytes, size() - start));
  if (found != loadUnaligned<uint32_t>(bytes_.data() + size() + page * 4)) {
    throwCorrupt(name_, "the checksum of page " + std::to_string(page) + " is wrong");
  }
  verified_[page].store(true, std::memory_order_relaxed);
}

}  // namespace numen
