#pragma once

#include "search/segment_search.h"

namespace numen {

// How the postings of one term are to be read in a segment. Its figures are parts of a field's sum.
struct Reading {
  static constexpr uint32_t kNoPartner = ~0u;

  uint32_t term;
  // The most that the term itself can add.
  double ceiling;
  // A bonus is counted when the last of its terms is read. These are of pairs, which rise with the similarity of
  // this term's word, and of the others.
  double pairs = 0, phrases = 0;
  // The earliest reading that a document must have met to earn one of those. Its own number stands for none.
  uint32_t partner = kNoPartner;

  double most() const { return ceiling + pairs + phrases; }
};

// MaxScore's rule: terms that together cannot lift a document to the threshold are deferred. They find no document,
// and only add to those that the other terms have found.
struct ReadingOrder {
  // The essential ones in the order of the query, and then the deferred, heaviest first.
  std::vector<Reading> readings;
  size_t essential = 0;
};

// `budget` is the sum that a document needs, in every field at once. With `only`, no other term is read at all.
void chooseReadings(const SegmentSearch& search, const TextQuery& query, double budget, std::span<const uint8_t> only,
                    ReadingOrder& order);

inline double ceilingOf(const Term& term, double saturation) {
  return (term.weight + term.exactWeight) * (saturation + 1) + term.leadWeight;
}

}  // namespace numen
