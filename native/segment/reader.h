#pragma once

#include <memory>
#include <mutex>

#include "analysis/tokens.h"
#include "segment/packed_table.h"
#include "segment/postings.h"
#include "segment/sections.h"

namespace numen {

// Reads a segment, checking each offset against its section.
class SegmentReader final : public TokenSource {
 public:
  SegmentReader(const Kernels& kernels, std::unique_ptr<Pages> pages);

  const Pages& pages() const { return *pages_; }
  uint32_t documentCount() const { return header_.documentCount; }
  uint32_t totalLength() const { return header_.totalLength; }
  uint32_t wordCount() const override { return header_.wordCount; }
  bool isFormat1() const { return header_.version == 1; }
  size_t blocks() const { return blockCount(documentCount()); }

  // How many 32-bit integers a section holds.
  uint32_t countOf(uint32_t section) const { return sizeOf(section) / 4; }

  template <typename T>
  NUMEN_INLINE std::span<const T> items(uint32_t section, size_t start, size_t end) const {
    if (start > end || end * sizeof(T) > sizeOf(section)) pages_->fail("an offset is out of range");
    const uint8_t* first = pages_->need(offsetOf(section) + start * sizeof(T), (end - start) * sizeof(T));
    return {reinterpret_cast<const T*>(first), end - start};
  }

  uint32_t integer(uint32_t section, size_t position) const {
    return items<uint32_t>(section, position, position + 1)[0];
  }

  std::string_view word(uint32_t ordinal) const {
    const auto bytes = entry<char>(wordOffsets_, Section::kWordBytes, ordinal);
    return {bytes.data(), bytes.size()};
  }

  // The ordinal of the first word that does not sort before this text.
  uint32_t firstWordFrom(std::string_view text) const;
  // The first and the end of the ordinals of the words that start so.
  std::pair<uint32_t, uint32_t> wordsStarting(std::string_view prefix) const;
  // The first eight bytes of every kWordsPerSample-th word, as `headOf` gives them. Format 1 has none.
  std::span<const uint64_t> wordSamples() const {
    return items<uint64_t>(Section::kWordSamples, 0, sizeOf(Section::kWordSamples) / 8);
  }
  // Read the list before asking for another.
  KeyList wordsUnder(uint32_t key) const;
  // Nobody wrote such a word, so it is not suggested.
  bool isOnlyExtra(uint32_t ordinal) const { return wordTokens_[ordinal] & onlyExtraBit_; }

  uint32_t tokenOf(uint32_t ordinal) const {
    const uint32_t token = wordTokens_[ordinal] & ~onlyExtraBit_;
    if (token - kFirstWord >= wordCount()) pages_->fail("a token names no word");
    return token;
  }

  std::string_view wordOfToken(uint32_t token) const override;

  // Each starts to load what a search is about to read.
  void prefetchWordTables(uint32_t ordinal) const {
    postingOffsets_.prefetch(ordinal);
    wordTokens_.prefetch(ordinal);
  }
  void prefetchPostingOffset(uint32_t ordinal) const { postingOffsets_.prefetch(ordinal); }
  void prefetchPostings(uint32_t ordinal) const {
    pages_->prefetch(offsetOf(Section::kPostings) + postingOffsets_[ordinal]);
  }
  void prefetchTokens(uint32_t document) const {
    const size_t offset = offsetOf(Section::kTokens) + size_t{tokenOffsets_[document]};
    for (size_t line = 0; line < 2; line++) pages_->prefetch(offset + line * 64);
  }
  void prefetchVector(uint32_t document) const {
    const size_t offset = offsetOf(Section::kVectors) + document * rowBytes_;
    for (size_t at = 0; at < std::min<size_t>(rowBytes_, 2048); at += 64) pages_->prefetch(offset + at);
  }

  // They last until this thread's next call, for any segment.
  Units tokensOf(uint32_t document) const override;

  std::span<const uint8_t> vectorOf(uint32_t document) const override {
    if (sizeOf(Section::kVectorOffsets) == 0)
      return items<uint8_t>(Section::kVectors, document * rowBytes_, (document + 1) * rowBytes_);
    const auto bounds = items<uint32_t>(Section::kVectorOffsets, document, size_t{document} + 2);
    return items<uint8_t>(Section::kVectors, bounds[0], bounds[1]);
  }

  // Each document's scale in a field, or null if no document has the field.
  const float* scalesOf(uint32_t field) const;
  WordStatistics statisticsOf(uint32_t ordinal) const;
  // A word's posting list, past its statistics.
  Postings wordPostings(uint32_t ordinal) const {
    Postings found = postings(ordinal);
    found.readStatistics();
    return found;
  }
  // Empty if no document has the feature.
  Postings featurePostings(uint32_t feature) const;

 private:
  size_t offsetOf(uint32_t section) const { return header_.sections[section].offset; }
  uint32_t sizeOf(uint32_t section) const { return header_.sections[section].size; }
  PackedTable tableOf(uint32_t section) const;
  uint32_t format1OrdinalOf(uint32_t token) const;
  // `head` is the text's.
  bool sortsBefore(uint32_t ordinal, std::string_view text, uint64_t head) const;

  // One entry of a section that a table of offsets divides.
  template <typename T>
  NUMEN_INLINE std::span<const T> entry(const PackedTable& offsets, uint32_t section, size_t position) const {
    const auto [start, end] = offsets.pairAt(position);
    return items<T>(section, start, end);
  }

  Postings postings(size_t position) const {
    return {*pages_, entry<uint8_t>(postingOffsets_, Section::kPostings, position), postingsForm_};
  }

  const Kernels& kernels_;
  std::unique_ptr<Pages> pages_;
  SegmentHeader header_;
  PackedTable wordOffsets_, wordTokens_, tokenWords_, tokenOffsets_, postingOffsets_, keyOffsets_;
  uint32_t onlyExtraBit_;
  PostingsForm postingsForm_;
  size_t rowBytes_;
  // Format 1 has no `tokenWords_`, so these are found at first use.
  mutable std::vector<uint32_t> ordinals_;
  mutable std::mutex ordinalsMutex_;
  mutable std::atomic<bool> hasOrdinals_ = false;
};

}  // namespace numen
