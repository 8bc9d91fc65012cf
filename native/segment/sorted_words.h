#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string_view>

#include "segment/packed_table.h"

namespace numen {

// A word's first eight bytes, as an integer that orders as they do.
inline uint64_t headOf(std::string_view word) {
  uint64_t head = 0;
  for (size_t at = 0; at < 8; at++) head = head << 8 | (at < word.size() ? static_cast<uint8_t>(word[at]) : 0);
  return head;
}

// The words of a segment or of a word list, in the order of their bytes. A word's position is its ordinal.
class SortedWords {
 public:
  static constexpr uint32_t kSignatureBlock = 1024;

  SortedWords(const Pages& pages, const SegmentHeader& header);

  uint32_t size() const { return size_; }

  NUMEN_INLINE std::string_view operator[](uint32_t ordinal) const {
    const auto [start, end] = offsets_.pairAt(ordinal);
    if (start > end || end > bytes_.size) pages_.fail("an offset is out of range");
    return {reinterpret_cast<const char*>(pages_.need(size_t{bytes_.offset} + start, end - start)), end - start};
  }

  // The ordinal of the first word that does not sort before this text.
  uint32_t firstFrom(std::string_view text) const;
  std::optional<uint32_t> find(std::string_view word) const;
  // The first and the end of the ordinals of the words that start so.
  std::pair<uint32_t, uint32_t> starting(std::string_view prefix) const;
  // Those of kSignatureBlock words; see `signatureOf`. They are worked out at first use.
  const uint32_t* signatures(uint32_t block) const;
  bool hasSignatures(uint32_t block) const { return hasSignatures_.at(block).load(std::memory_order_acquire); }

  void prefetchOffset(uint32_t ordinal) const { offsets_.prefetch(ordinal); }

 private:
  // `head` is the text's.
  bool sortsBefore(uint32_t ordinal, std::string_view text, uint64_t head) const;

  const Pages& pages_;
  uint32_t size_;
  PackedTable offsets_;
  Extent bytes_, samples_;
  mutable std::vector<std::unique_ptr<uint32_t[]>> signatures_;
  mutable std::vector<std::atomic<bool>> hasSignatures_;
  mutable std::mutex mutex_;
};

}  // namespace numen
