#include "segment/pages.h"

#include "platform/error.h"

namespace numen {

Pages::Pages(Growing<uint8_t> bytes)
    : name_("A segment in memory"),
      memory_(std::move(bytes)),
      bytes_(memory_.view()),
      lastPage_(size() / kPageBytes),
      soundPages_(lastPage_ + 1) {
  for (auto& count : soundPages_) count.store(UINT8_MAX, std::memory_order_relaxed);
}

Pages::Pages(const Kernels& kernels, std::string path, size_t size, uint32_t checksum)
    : name_(std::move(path)), kernels_(&kernels), file_(std::in_place, name_) {
  const size_t pageCount = (size + kPageBytes - 1) / kPageBytes;
  if (file_->bytes().size() != size + pageCount * 4) fail("its size is wrong");
  if (kernels.crc32c(file_->bytes().data() + size, pageCount * 4) != checksum) fail("its checksums are wrong");
  bytes_ = file_->bytes().first(size);
  lastPage_ = std::max<size_t>(pageCount, 1) - 1;
  soundPages_ = std::vector<std::atomic<uint8_t>>(lastPage_ + 1);
}

void Pages::fail(const char* problem) const { throwCorrupt(name_, problem); }

void Pages::verify(size_t offset, size_t length) const {
  if (offset > size() || length > size() - offset) fail("an offset is out of range");
  if (length == 0) return;
  const size_t first = offset / kPageBytes, last = (offset + length - 1) / kPageBytes;
  for (size_t page = first; page <= last; page++) {
    if (soundPages_[page].load(std::memory_order_relaxed) == 0) verifyPage(page);
  }
  soundPages_[first].store(static_cast<uint8_t>(std::min<size_t>(last + 1 - first, UINT8_MAX)),
                           std::memory_order_relaxed);
}

void Pages::verifyPage(size_t page) const {
  const size_t start = page * kPageBytes;
  const uint32_t found = kernels_->crc32c(bytes_.data() + start, std::min<size_t>(kPageBytes, size() - start));
  if (found != loadUnaligned<uint32_t>(bytes_.data() + size() + page * 4)) {
    throwCorrupt(name_, "the checksum of page " + std::to_string(page) + " is wrong");
  }
  soundPages_[page].store(1, std::memory_order_relaxed);
}

}  // namespace numen
