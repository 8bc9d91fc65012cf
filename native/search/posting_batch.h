#pragma once

#include "search/cells.h"
#include "segment/postings.h"

namespace numen {

// Most groups have a few documents, and a loop for each would spend its time on mispredicted ends. So the groups of a
// pass are gathered, and one loop then steps their cells, with many loads under way at once.
class PostingBatch {
 public:
  static constexpr size_t kKinds = 64;

  // A bitmap of the only documents to step, or null for all.
  PostingBatch(const Stepping& pass, const uint32_t* kept, uint16_t*& noted)
      : pass_(pass), kept_(kept), noted_(noted) {}

  // A kind has the three steps of `Stepping`. Flush before one is given other steps.
  void setSteps(size_t kind, const Stepping& steps) {
    steps_[kind * 4] = steps.fresh;
    steps_[kind * 4 + 1] = steps.paired;
    steps_[kind * 4 + 2] = steps.again;
  }

  Stepping steppingOf(size_t kind) const {
    Stepping stepping = pass_;
    stepping.fresh = steps_[kind * 4];
    stepping.paired = steps_[kind * 4 + 1];
    stepping.again = steps_[kind * 4 + 2];
    return stepping;
  }

  NUMEN_INLINE void add(const Postings& group, size_t kind) {
    if (size_ >= kCapacity) flush();
    if (group.size <= kCopied && group.canCopy(kCopied)) [[likely]] {
      std::memcpy(documents_ + size_, group.data, kCopied * 2);
      std::memset(kinds_ + size_, static_cast<int>(kind * 4), kCopied);
      size_ += group.size;
    } else {
      addEach(kind, [&](auto visit) { group.forEachDocument(visit); });
    }
  }

  // `forEach(visit)` gives the documents.
  template <typename ForEach>
  void addEach(size_t kind, ForEach forEach) {
    size_t first = size_, size = size_;
    const auto endKind = [&] { std::memset(kinds_ + first, static_cast<int>(kind * 4), (size_ = size) - first); };
    const auto add = [&](uint32_t document) {
      documents_[size++] = static_cast<uint16_t>(document);
      if (size < kCapacity) [[likely]]
        return;
      endKind();
      flush();
      first = size = 0;
    };
    if (!kept_) {
      forEach(add);
    } else {
      forEach([&, kept = kept_](uint32_t document) {
        if (kept[document / 32] >> document % 32 & 1) [[unlikely]]
          add(document);
      });
    }
    endKind();
  }

  void flush();

 private:
  static constexpr size_t kCapacity = 1024, kCopied = 16;

  const Stepping pass_;
  const uint32_t* const kept_;
  uint16_t*& noted_;
  size_t size_ = 0;
  uint32_t steps_[kKinds * 4];
  uint16_t documents_[kCapacity + kCopied];
  uint8_t kinds_[kCapacity + kCopied];
};

}  // namespace numen
