#pragma once

#include "kernels/steps.h"
#include "segment/group_form.h"
#include "segment/numbers.h"

namespace numen {

template <typename Visit>
void forEachBit(const std::vector<uint32_t>& bits, Visit visit) {
  forEachBit(reinterpret_cast<const uint8_t*>(bits.data()), bits.size(), visit);
}

struct WordStatistics {
  uint32_t documents, occurrences;

  void operator+=(WordStatistics other) { *this = {documents + other.documents, occurrences + other.occurrences}; }
};

// How the posting lists of a segment are written.
struct PostingsForm {
  uint32_t documentCount, leastPacked;
  // Format 1 writes the statistics in full, and every group as though its first byte were 0, but without that byte.
  bool isTerse;
};

// A cursor over the groups of one posting list. Whatever the file holds, a document's number is below kSegmentCapacity.
class Postings {
 public:
  Postings(const Pages& pages, std::span<const uint8_t> bytes, PostingsForm form)
      : pages_(&pages), at_(bytes.data()), end_(at_ + bytes.size()), form_(form) {}

  // They come first in a word's list.
  NUMEN_INLINE WordStatistics readStatistics() {
    const uint32_t first = nextNumber();
    if (!form_.isTerse) return {first, nextNumber()};
    return {first / 2, first / 2 + (first % 2 ? nextNumber() : 0)};
  }

  // Moves to the next group, if there is one.
  NUMEN_INLINE bool next() {
    if (at_ == end_) return false;
    const uint32_t head = form_.isTerse ? *at_++ : 0;
    count += head >> 4;
    if (head >> 4 == 0) {
      field = *take(1);
      count = nextNumber();
    }
    size = head & kMostInHead ? head & kMostInHead : nextNumber();
    dense = isBitmap(size, form_.documentCount);
    data = take(dense                       ? blockCount(form_.documentCount) * 4
                : size >= form_.leastPacked ? size + markBytes(size, form_.documentCount)
                                            : size_t{size} * 2);
    return true;
  }

  // It stops after about `most`.
  template <typename Visit>
  NUMEN_INLINE void forEachDocument(Visit visit, uint32_t most = UINT32_MAX) const {
    const size_t blocks = blockCount(form_.documentCount), wanted = std::min(size, most);
    if (dense) return forEachBit(data, wanted < size ? blocks * wanted / size + 1 : blocks, visit);
    if (size >= form_.leastPacked) return forEachPacked(visit, wanted);
    for (const uint8_t *at = data, *end = data + 2 * wanted; at < end; at += 2) visit(loadUnaligned<uint16_t>(at));
  }

  uint32_t field = 0, count = 0, size = 0;
  bool dense = false;
  // A dense group's bitmap. Read any other group through `forEachDocument`.
  const uint8_t* data = nullptr;

 private:
  uint32_t nextNumber() { return readNumber(*pages_, at_, end_); }

  const uint8_t* take(size_t length) {
    if (length > static_cast<size_t>(end_ - at_)) pages_->fail("a posting list is cut short");
    return std::exchange(at_, at_ + length);
  }

  template <typename Visit>
  NUMEN_INLINE void forEachPacked(Visit& visit, size_t wanted) const {
    const uint8_t *low = data, *const lowEnd = data + wanted;
    // The number of this word's first bit, less the documents so far.
    uint32_t high = 0;
    for (const uint8_t *at = data + size, *end = at_; at < end && low < lowEnd; at += 8, high += 64) {
      for (auto marks = loadUnaligned<uint64_t>(at); marks != 0 && low < lowEnd; marks &= marks - 1)
        visit(static_cast<uint16_t>((high-- + static_cast<uint32_t>(std::countr_zero(marks))) << 8 | *low++));
    }
  }

  const Pages* pages_;
  const uint8_t *at_, *end_;
  PostingsForm form_;
};

}  // namespace numen
