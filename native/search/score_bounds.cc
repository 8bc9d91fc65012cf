#include "search/score_bounds.h"

#include "search/document_scorer.h"

namespace numen {
namespace {

// Covers the rounding of the single-precision arithmetic.
constexpr double kMargin = 1.0001;

struct TermBound {
  const Term& term;
  double saturation, units;
  int32_t tag;
  // A pair with a skipped term cannot be ruled out.
  double unseenPairs;

  int32_t toStep(double value) const { return (static_cast<int32_t>(value * units) | kTagMask) + 1; }

  BoundSteps stepsFor(double similarity, uint32_t countAndLead) const {
    const double count = countAndLead >> 1;
    const double bonus = (similarity == 1 ? term.exactWeight * saturate(count, saturation) : 0) +
                         (countAndLead & 1) * term.leadWeight * similarity;
    const double fresh = term.weight * saturate(similarity * count, saturation) + bonus + unseenPairs * similarity;
    // A more similar word came first, so this one starts some way up the saturation curve.
    const double rise = saturate(similarity * (count + 1), saturation) - saturate(similarity, saturation);
    return {tag, {toStep(term.weight * rise + bonus), toStep(fresh + term.pairWeight * similarity), toStep(fresh)}};
  }
};

void addTerm(const SegmentScope& scope, const TermBound& bound, uint32_t field, int32_t* cells) {
  // Most matched words are rare words that occur once, and neighbours mostly have one similarity.
  uint32_t similarity = 0;
  BoundSteps once{};
  for (const MatchedWord& word : scope.wordsOf(bound.term.matched)) {
    const double share = static_cast<double>(word.similarity) / kFullSimilarity;
    if (std::exchange(similarity, word.similarity) != word.similarity) once = bound.stepsFor(share, 2);
    for (Postings postings = scope.segment.wordPostings(word.ordinal); postings.next();) {
      if (postings.field != field) continue;
      const BoundSteps steps = postings.count == 2 ? once : bound.stepsFor(share, postings.count);
      if (postings.dense) {
        scope.kernels.stepBitmap(cells, postings.data, scope.segment.blocks(), steps);
      } else {
        postings.forEachDocument(
            [cells, steps](uint32_t document) { cells[document] = stepCell(cells[document], steps); });
      }
    }
  }
}

}  // namespace

bool boundScores(const SegmentScope& scope, const TextQuery& query, const std::vector<bool>& skipped, float threshold,
                 Accumulators& accumulators) {
  const std::vector<Term>& terms = query.terms;
  // The weight of the pair of terms `second - 1` and `second`, if `other`, which is one of the two, is skipped.
  const auto unseenPair = [&](size_t second, size_t other) {
    return second > 0 && second < terms.size() && skipped[other] ? terms[second].pairWeight : 0;
  };
  double ceiling = 0, base = 0;
  for (size_t i = 0; i < terms.size(); i++) {
    ceiling += ceilingOf(terms[i], query.saturation) + terms[i].pairWeight;
    if (skipped[i]) {
      base += ceilingOf(terms[i], query.saturation) + unseenPair(i, i - 1);
      continue;
    }
    // The postings of a word's forms lie side by side, so only a jump needs fetching.
    uint32_t previous = 0;
    for (const MatchedWord& word : scope.wordsOf(terms[i].matched)) {
      if (word.ordinal - std::exchange(previous, word.ordinal) > 4) scope.segment.prefetchPostings(word.ordinal);
    }
  }
  const double units = kCellLimit / ceiling;
  return accumulators.sum(scope, base * units, units / kMargin, threshold / scaleOf(0), [&](uint32_t field) {
    for (size_t i = 0; i < terms.size(); i++) {
      if (skipped[i]) continue;
      const double unseenPairs = unseenPair(i, i - 1) + unseenPair(i + 1, i + 1);
      addTerm(scope, {terms[i], query.saturation, units, static_cast<int32_t>(i + 1), unseenPairs}, field,
              accumulators.cells);
    }
  });
}

}  // namespace numen
