#pragma once

#include "search/query.h"
#include "words/vocabulary.h"

namespace numen {

struct PlacedWord {
  uint32_t ordinal;
  uint16_t term, similarity;
};

// What one segment has of a term.
struct PlacedTerm {
  // The most similar first.
  std::span<const PlacedWord> words;
  // The ordinals of its completions.
  uint32_t first = 0, end = 0;
  // About how many postings it has here.
  size_t documents = 0;
  // Whether so many documents have a completion that reading them all would take longer than it saves.
  bool completesEverywhere = false;

  bool hasCompletions() const { return first < end; }
  bool isAbsent() const { return words.empty() && !hasCompletions(); }
};

// The words of a query's terms, by segment.
class PlacedTerms {
 public:
  PlacedTerms(const Vocabulary& vocabulary, std::span<const Term> terms);

  std::span<const Term> terms() const { return terms_; }
  // One for each term. Their words lie side by side.
  std::vector<PlacedTerm> in(uint32_t position) const;

 private:
  const Segments& segments_;
  std::span<const Term> terms_;
  size_t documentCount_ = 0;
  Growing<PlacedWord> words_;
  std::vector<uint32_t> starts_;
};

// Starts to load what a table has for the words of some terms.
inline void prefetchValues(const PackedTable& table, std::span<const PlacedTerm> terms) {
  if (terms.empty()) return;
  const std::span words(terms.front().words.data(), std::to_address(terms.back().words.end()));
  for (const PlacedWord& word : words) table.prefetchBlock(word.ordinal);
  for (const PlacedWord& word : words) table.prefetch(word.ordinal);
}

// Calls `visit(ordinal)` for each word of a term, once their postings have been asked for.
template <typename Visit>
void forEachOrdinal(const SegmentReader& segment, const PlacedTerm& term, Visit visit) {
  prefetchValues(segment.postingOffsets(), {&term, 1});
  for (const PlacedWord& word : term.words) segment.prefetchPostings(word.ordinal);
  for (const PlacedWord& word : term.words) visit(word.ordinal);
  for (uint32_t ordinal = term.first; ordinal < term.end; ordinal++) visit(ordinal);
}

}  // namespace numen
