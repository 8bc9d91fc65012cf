#include "search/placed_terms.h"

#include <numeric>

namespace numen {

PlacedTerms::PlacedTerms(const Vocabulary& vocabulary, std::span<const Term> terms)
    : segments_(vocabulary.segments()), terms_(terms), starts_(segments_.size() + 2) {
  struct Place {
    uint32_t position;
    PlacedWord word;
  };
  for (const auto& segment : segments_) documentCount_ += segment->documentCount();
  size_t wordCount = 0;
  for (const Term& term : terms) {
    for (const MatchedWord& word : term.words) vocabulary.prefetchPlaces(word.id);
    wordCount += term.words.size();
  }
  Growing<Place> places;
  places.reserve(wordCount * 2);
  for (size_t term = 0; term < terms.size(); term++) {
    for (const MatchedWord& word : terms[term].words) {
      vocabulary.forEachPlace(word.id, [&](uint32_t position, uint32_t ordinal) {
        places.push({position, {ordinal, static_cast<uint16_t>(term), static_cast<uint16_t>(word.similarity)}});
        starts_[position + 2]++;
      });
    }
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  words_ = Growing<PlacedWord>(places.size());
  for (const auto [position, word] : places) words_[starts_[position + 1]++] = word;
}

std::vector<PlacedTerm> PlacedTerms::in(uint32_t position) const {
  const SegmentReader& segment = *segments_[position];
  std::vector<PlacedTerm> placed(terms_.size());
  const PlacedWord *next = words_.data() + starts_[position], *const end = words_.data() + starts_[position + 1];
  for (size_t at = 0; at < terms_.size(); at++) {
    PlacedTerm& term = placed[at];
    const PlacedWord* const first = next;
    while (next < end && next->term == at) next++;
    term.words = {first, next};
    const size_t share = size_t{terms_[at].documents} * segment.documentCount() / std::max<size_t>(1, documentCount_);
    if (const auto& completions = terms_[at].completions) {
      std::tie(term.first, term.end) = segment.words().starting(completions->start);
      if (term.hasCompletions() && segment.words()[term.first] == completions->start) term.first++;
      term.completesEverywhere =
          term.hasCompletions() && size_t{completions->documents} * kCommonCompletions >= documentCount_;
    }
    if (!term.isAbsent()) term.documents = std::max(share, term.words.size() + 1);
  }
  return placed;
}

}  // namespace numen
