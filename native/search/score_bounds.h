// A cell holds a bound in its high bits and, in its low bits, one plus the last term that added to it. That tag tells
// a document that has the previous term, and so may hold the pair, from one that has this term already.
#pragma once

#include "search/accumulators.h"
#include "search/name_finder.h"

namespace numen {

// The most that a term can add to a field's sum, leaving out its pair.
inline double ceilingOf(const Term& term, double saturation) {
  return (term.weight + term.exactWeight) * (saturation + 1) + term.leadWeight;
}

// Fills the accumulators with an upper bound on the score of every document, from the postings alone. A skipped term is
// not read, and counts for every document with its ceiling. A bound below the threshold may be left out. Returns false
// if the segment has none of the fields.
bool boundScores(const SegmentScope& scope, const TextQuery& query, std::span<const NamedDocument> named,
                 const std::vector<bool>& skipped, float threshold, Accumulators& accumulators);

}  // namespace numen
