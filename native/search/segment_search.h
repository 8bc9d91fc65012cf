#pragma once

#include "search/term_finder.h"

namespace numen {

// A query's terms in one segment.
class SegmentSearch {
 public:
  SegmentSearch(const SegmentScope& scope, const PlacedTerms& all)
      : scope(scope), terms(all.terms()), placed(all.in(scope.position)) {}
  SegmentSearch(const SegmentSearch&) = delete;

  // As `TermFinder::find`. Many segments have no document worth reading, so it prepares at first use.
  std::span<const Occurrence> occurrencesIn(uint32_t document) {
    if (!finder_) finder_.emplace(scope, terms, placed);
    return finder_->find(document);
  }

  // Calls `visit(ordinal)` for each word of the chosen terms.
  template <typename Visit>
  void forEachWordOf(std::span<const uint8_t> chosen, Visit visit) const {
    for (size_t term = 0; term < placed.size(); term++) {
      for (const PlacedWord& word : placed[term].words.first(chosen[term] ? placed[term].words.size() : 0))
        visit(word.ordinal);
    }
  }

  void prefetchTokens() const {
    if (!finder_) prefetchValues(scope.segment.wordTokens(), placed);
  }

  const SegmentScope scope;
  const std::span<const Term> terms;
  const std::vector<PlacedTerm> placed;

 private:
  std::optional<TermFinder> finder_;
};

}  // namespace numen
