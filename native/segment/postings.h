#pragma once

#include "kernels/steps.h"
#include "segment/pages.h"
#include "segment/postings_writer.h"

namespace numen {

// A cursor over the groups of one posting list. Whatever the file holds, a document's number is below kSegmentCapacity.
class Postings {
 public:
  Postings(const Pages& pages, std::span<const uint8_t> bytes, uint32_t documentCount)
      : pages_(&pages), at_(bytes.data()), end_(at_ + bytes.size()), documentCount_(documentCount) {}

  uint32_t readNumber() {
    if (at_ < end_ && *at_ < 128) [[likely]]
      return *at_++;
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 35 && at_ < end_; shift += 7) {
      value |= (*at_ & 127u) << shift;
      if (*at_++ < 128) return value;
    }
    pages_->fail("a posting list is cut short");
  }

  // Moves to the next group, if there is one.
  bool next() {
    if (at_ == end_) return false;
    field = *at_++;
    count = readNumber();
    size = readNumber();
    dense = isBitmap(size, documentCount_);
    data = at_;
    const size_t length = dense ? blockCount(documentCount_) * 4 : size_t{size} * 2;
    if (length > static_cast<size_t>(end_ - at_)) pages_->fail("a posting list is cut short");
    at_ += length;
    return true;
  }

  template <typename Visit>
  void forEachDocument(Visit visit) const {
    if (dense) return forEachBit(data, blockCount(documentCount_), visit);
    for (const uint8_t *at = data, *end = at_; at < end; at += 2) visit(loadUnaligned<uint16_t>(at));
  }

  uint32_t field = 0, count = 0, size = 0;
  bool dense = false;
  const uint8_t* data = nullptr;

 private:
  const Pages* pages_;
  const uint8_t *at_, *end_;
  uint32_t documentCount_;
};

}  // namespace numen
