#pragma once

#include "search/placed_terms.h"

namespace numen {

// One word of a document, as one term matches it.
struct Occurrence {
  // Among all the units of the document's stream, so no two fields or items are neighbours.
  uint32_t start, end;
  uint16_t term;
  uint8_t similarity, field;
  bool isExtra, isInLead, isCompletion;
};

// Where the terms of a phrase stand side by side, up to an occurrence of its last: the similarity of the word before
// that one. Otherwise 0.
uint32_t similarityBefore(std::span<const Occurrence> found, size_t last, const Phrase& phrase);

// Finds a query's terms in the token streams of one segment.
class TermFinder {
 public:
  TermFinder(const SegmentScope& scope, std::span<const Term> terms, std::span<const PlacedTerm> placed);

  // Those in the searched fields, in order. They last until this thread's next call, for any segment.
  std::span<const Occurrence> find(uint32_t document) const;

 private:
  struct Link {
    uint32_t token, next;
    uint16_t term;
    uint8_t similarity;
    bool isCompletion;
  };

  uint64_t notableIn(Units units) const;

  const SegmentScope& scope_;
  std::span<const Term> terms_;
  std::span<const PlacedTerm> placed_;
  // By a unit's low bits: 1 if it may end one of the terms' tokens.
  std::vector<uint8_t> filter_;
  // A hash table by a token's low bits. Each holds one plus the position of a link, or 0.
  std::vector<uint32_t> firstLinks_;
  Growing<Link> links_;
  // The terms that have too many completions here for a link each.
  std::vector<uint16_t> completed_;
};

}  // namespace numen
