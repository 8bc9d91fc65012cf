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

  void prefetchPostings() const {
    for (const PlacedTerm& term : placed) {
      for (const PlacedWord& word : term.words) scope.segment.prefetchPostings(word.ordinal);
    }
  }

  void prefetchTokens() const {
    for (size_t term = 0; term < placed.size() && !finder_; term++) {
      for (const PlacedWord& word : placed[term].words) scope.segment.prefetchToken(word.ordinal);
    }
  }

  const SegmentScope scope;
  const std::span<const Term> terms;
  const std::vector<PlacedTerm> placed;

 private:
  std::optional<TermFinder> finder_;
};

}  // namespace numen
