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

void addTerm(const Scope& scope, const TermBound& bound, uint32_t field, int32_t* cells) {
  // Most members are rare words that occur once, and neighbours mostly have one similarity.
  uint32_t similarity = 0;
  BoundSteps once{};
  for (const Member& member : scope.membersOf(bound.term.members)) {
    const double share = static_cast<double>(member.similarity) / kFullSimilarity;
    if (std::exchange(similarity, member.similarity) != member.similarity) once = bound.stepsFor(share, 2);
    for (Column column = scope.segment.wordColumn(member.ordinal); column.next();) {
      if (column.field != field) continue;
      const BoundSteps steps = column.count == 2 ? once : bound.stepsFor(share, column.count);
      if (column.dense) {
        scope.kernels.stepBitmap(cells, column.data, scope.segment.blocks(), steps);
      } else {
        column.forEachDocument(
            [cells, steps](uint32_t document) { cells[document] = stepCell(cells[document], steps); });
      }
    }
  }
}

}  // namespace

bool boundScores(const Scope& scope, const TextQuery& query, const std::vector<bool>& skipped, float threshold,
                 Scoreboard& board) {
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
    // The columns of a word's forms lie side by side, so only a jump needs fetching.
    uint32_t previous = 0;
    for (const Member& member : scope.membersOf(terms[i].members)) {
      if (member.ordinal - std::exchange(previous, member.ordinal) > 4) scope.segment.prefetchColumn(member.ordinal);
    }
  }
  const double units = kCellLimit / ceiling;
  return board.sum(scope, base * units, units / kMargin, threshold / scaleOf(0), [&](uint32_t field) {
    for (size_t i = 0; i < terms.size(); i++) {
      if (skipped[i]) continue;
      const double unseenPairs = unseenPair(i, i - 1) + unseenPair(i + 1, i + 1);
      addTerm(scope, {terms[i], query.saturation, units, static_cast<int32_t>(i + 1), unseenPairs}, field, board.cells);
    }
  });
}

}  // namespace numen
