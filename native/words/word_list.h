#pragma once

#include "segment/reader.h"
#include "words/key_table.h"

namespace numen {

using Segments = std::vector<std::shared_ptr<SegmentReader>>;
// For each segment, the documents to consider.
using Masks = std::vector<Bitmap>;

// Of kPlacementWords neighbouring words of a list, those that one segment has, and its ordinal for the first of those.
struct Placement {
  uint32_t segment, firstOrdinal, words;
};

// A word list as it was written, and for each of its segments, that one's position in a searcher.
struct ListedSegments {
  // For a segment that has been merged away, that a newer list serves, or that a scope lacks.
  static constexpr uint32_t kGone = ~0u;

  std::shared_ptr<SegmentReader> list;
  std::vector<uint32_t> positions;
};

// The words of several segments, as one searcher sees them.
class WordList {
 public:
  WordList(ListedSegments listed, const Segments& segments);

  const SortedWords& words() const { return words_; }
  KeyList wordsUnder(uint32_t key) const;
  void prefetchBucketOffset(uint32_t key) const { keyOffsets_.prefetch(bucketOf(key)); }
  void prefetchBucket(uint32_t key) const { reader_->prefetch(Section::kKeyWords, keyOffsets_[bucketOf(key)]); }
  // How many segments `statisticsOf` may have to ask about each word.
  size_t placesPerWord() const { return isWhole_ ? 0 : positions_.size(); }
  // The sums over a range of words.
  WordStatistics statisticsOf(uint32_t first, uint32_t end) const;
  // The same, with the segments that are gone.
  WordStatistics storedStatisticsOf(uint32_t first, uint32_t end) const;

  void prefetchStatistics(uint32_t ordinal) const {
    documentSums_.prefetch(ordinal);
    repeatSums_.prefetch(ordinal);
  }

  std::span<const Placement> placementsNear(uint32_t ordinal) const {
    return reader_->entry<Placement>(placementOffsets_, Section::kPlacements, ordinal / kPlacementWords);
  }

  // Calls `visit(position of a segment, ordinal there)` for each segment that has a word, until that returns true.
  template <typename Visit>
  bool anyPlace(uint32_t ordinal, Visit visit) const {
    const uint32_t bit = 1u << ordinal % kPlacementWords;
    for (const auto [segment, firstOrdinal, words] : placementsNear(ordinal)) {
      if (!(words & bit) || isGone(segment)) continue;
      if (visit(positions_[segment], firstOrdinal + countBits(words & (bit - 1)))) return true;
    }
    return false;
  }

 private:
  bool isGone(uint32_t segment) const {
    return segment >= positions_.size() || positions_[segment] == ListedSegments::kGone;
  }
  size_t bucketOf(uint32_t key) const { return key & (keyOffsets_.size() - 2); }

  std::shared_ptr<SegmentReader> reader_;
  std::vector<uint32_t> positions_;
  const Segments& segments_;
  const SortedWords& words_;
  PackedTable keyOffsets_, documentSums_, repeatSums_, placementOffsets_;
  // Whether every segment that it was made from is there.
  bool isWhole_;
};

}  // namespace numen
