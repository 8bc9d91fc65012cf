#pragma once

#include <memory>

#include "analysis/word_match.h"
#include "search/completions.h"
#include "search/query.h"
#include "vectors/nearest.h"

namespace numen {

// For each segment, the documents to consider.
using Masks = std::vector<Bitmap>;

// The positions of some neighbouring segments.
struct SegmentRange {
  uint32_t first, end;
};

// One record of an expansion, as `ExpansionAt` lays it out.
struct ReachedWord {
  uint32_t segment, ordinal;
  Overlap overlap;
  uint32_t documents = 0, occurrences = 0, holders = 0, words = 1;

  bool isRun() const { return overlap.length == 0; }
};

// Searches a fixed list of segments, from any number of threads. Empty `masks` stand for the live documents.
class Searcher {
 public:
  using Segments = std::vector<std::shared_ptr<SegmentReader>>;

  Searcher(Profile profile, Segments segments, Masks live);

  const Segments& segments() const { return segments_; }

  // Appends a record for each match.
  void expand(std::string_view word, uint32_t reach, const std::optional<FieldSet>& fields, SegmentRange range,
              std::vector<ReachedWord>& reached) const;
  std::vector<ListedWord> listWords(std::string_view word, uint32_t nearness, const Masks& masks,
                                    const std::optional<FieldSet>& fields, SegmentRange range) const;
  std::vector<ListedWord> complete(std::string_view prefix, size_t limit, const Masks& masks) const {
    return commonestCompletions(segments_, masks.empty() ? live_ : masks, live_, prefix, limit);
  }
  bool hasName(std::span<const NameKey> keys, std::span<const FieldWeight> fields) const;
  std::vector<std::string_view> wordsAt(size_t address, std::span<const uint8_t> fields) const;
  std::vector<Hit> rank(const Ranking& ranking, const Masks& masks) const;
  std::vector<std::vector<Hit>> nearest(const VectorQueries& queries, const Masks& masks, size_t threads) const {
    return findNearest(profile_, segments_, masks.empty() ? live_ : masks, queries, threads);
  }
  Masks match(const Matching& matching, const Masks& masks) const;

 private:
  void addStatistics(std::span<ReachedWord> words, uint32_t reach, const std::optional<FieldSet>& fields) const;
  const Bitmap& maskOf(uint32_t position, const Masks& masks) const {
    return (masks.empty() ? live_ : masks)[position];
  }
  SegmentScope scopeOf(uint32_t position, const Masks& masks, std::span<const FieldWeight> fields) const {
    return {*profile_.kernels,           *segments_[position], position, maskOf(position, masks), fields,
            CountCode(profile_.analyser)};
  }

  Profile profile_;
  Segments segments_;
  Masks live_;
  // For each segment.
  std::vector<uint32_t> removedCounts_;
};

}  // namespace numen
