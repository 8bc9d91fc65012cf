#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "analysis/tokens.h"
#include "segment/packed_table.h"
#include "segment/postings.h"
#include "segment/sections.h"

namespace numen {

// A field's scales in a byte each, rounded up: four times as many fit the cache.
struct ScaleLevels {
  static constexpr uint32_t kHighest = 255;

  // The scale of the highest level.
  float greatest = 0;
  // How much lower the scales of some documents are than an empty field's. A field with more words has more.
  float shortfall = 0;
  // Their number is a power of two, so that masking keeps a damaged document number inside.
  std::vector<uint8_t> levels;
};

// Reads a segment, or a word list, checking each offset against its section.
class SegmentReader final : public TokenSource {
 public:
  SegmentReader(const Kernels& kernels, std::unique_ptr<Pages> pages);

  const Pages& pages() const { return *pages_; }
  uint32_t documentCount() const { return header_.documentCount; }
  uint32_t totalLength() const { return header_.totalLength; }
  uint32_t wordCount() const override { return header_.wordCount; }
  bool isFormat1() const { return header_.version == 1; }
  // That of format 2 tells too little of each name to be worth reading.
  bool hasNameList() const { return header_.version >= 3; }
  // Under `paper`, the postings are of features.
  bool hasWordPostings() const { return sizeOf(Section::kFeatures) == 0 && postingOffsets_.size() > wordCount(); }
  size_t blocks() const { return blockCount(documentCount()); }

  uint32_t sizeOf(uint32_t section) const { return header_.sections[section].size; }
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

  // One entry of a section that a table of offsets divides.
  template <typename T>
  NUMEN_INLINE std::span<const T> entry(const PackedTable& offsets, uint32_t section, size_t position) const {
    const auto [start, end] = offsets.pairAt(position);
    return items<T>(section, start, end);
  }

  PackedTable tableOf(uint32_t section) const { return numen::tableOf(*pages_, header_, section); }
  const SortedWords& words() const { return words_; }

  // Nobody wrote such a word, so it is not suggested.
  bool isOnlyExtra(uint32_t ordinal) const { return wordTokens_[ordinal] & onlyExtraBit_; }

  uint32_t tokenOf(uint32_t ordinal) const {
    const uint32_t token = wordTokens_[ordinal] & ~onlyExtraBit_;
    if (token - kFirstWord >= wordCount()) pages_->fail("a token names no word");
    return token;
  }

  uint32_t ordinalOf(uint32_t token) const {
    if (token - kFirstWord >= wordCount()) pages_->fail("a token names no word");
    return isFormat1() ? format1OrdinalOf(token) : tokenWords_[token - kFirstWord];
  }

  std::string_view wordOfToken(uint32_t token) const override { return words_[ordinalOf(token)]; }

  // With these a search starts to load what it is about to read.
  void prefetch(uint32_t section, size_t offset) const { pages_->prefetch(offsetOf(section) + offset); }
  const PackedTable& wordTokens() const { return wordTokens_; }
  const PackedTable& tokenOffsets() const { return tokenOffsets_; }
  const PackedTable& postingOffsets() const { return postingOffsets_; }
  NUMEN_INLINE void prefetchPostings(uint32_t ordinal) const {
    prefetchEntry(postingOffsets_, Section::kPostings, ordinal);
  }
  void prefetchTokens(uint32_t document) const { prefetchEntry(tokenOffsets_, Section::kTokens, document); }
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

  // Those that any document has, ascending.
  std::span<const uint32_t> fields() const { return items<uint32_t>(Section::kFields, 0, countOf(Section::kFields)); }
  // Each document's scale in a field, or null if no document has the field.
  const float* scalesOf(uint32_t field) const;
  // Likewise. They are worked out at first use.
  const ScaleLevels* levelsOf(uint32_t field) const;
  WordStatistics statisticsOf(uint32_t ordinal) const;
  // A word's posting list, past its statistics.
  NUMEN_INLINE Postings wordPostings(uint32_t ordinal) const {
    Postings found = postings(ordinal);
    found.readStatistics();
    return found;
  }
  // Empty if no document has the feature.
  Postings featurePostings(uint32_t feature) const;

 private:
  size_t offsetOf(uint32_t section) const { return header_.sections[section].offset; }
  uint32_t format1OrdinalOf(uint32_t token) const;

  NUMEN_INLINE void prefetchEntry(const PackedTable& offsets, uint32_t section, size_t position) const {
    constexpr size_t kMostBytes = 768;
    const auto [start, end] = offsets.pairAt(position);
    for (size_t at = start & ~63u; at < std::min<size_t>(end, start + kMostBytes); at += 64) prefetch(section, at);
  }

  NUMEN_INLINE Postings postings(size_t position) const {
    return {*pages_, entry<uint8_t>(postingOffsets_, Section::kPostings, position), postingsForm_};
  }

  const Kernels& kernels_;
  std::unique_ptr<Pages> pages_;
  SegmentHeader header_;
  SortedWords words_;
  PackedTable wordTokens_, tokenWords_, tokenOffsets_, postingOffsets_;
  uint32_t onlyExtraBit_;
  PostingsForm postingsForm_;
  size_t rowBytes_;
  // Format 1 has no `tokenWords_`, so these are found at first use.
  mutable std::vector<uint32_t> ordinals_;
  mutable std::atomic<bool> hasOrdinals_ = false;
  mutable std::deque<ScaleLevels> levels_;
  mutable std::array<std::atomic<const ScaleLevels*>, kMaxFields> levelsByField_{};
  // For all that is worked out at first use.
  mutable std::mutex mutex_;
};

}  // namespace numen
