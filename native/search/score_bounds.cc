#include "search/score_bounds.h"

#include "search/document_scorer.h"

namespace numen {
namespace {

// Summing one posting on its own costs as much as this many documents do in a pass over the whole segment.
constexpr size_t kDocumentsPerPosting = 48;

struct TermBound {
  const Term& term;
  double saturation, units, nearShare;
  int32_t tag;
  // A pair with a skipped term cannot be ruled out.
  double unseenPairs;

  int32_t toStep(double value) const { return value > 0 ? (static_cast<int32_t>(value * units) | kTagMask) + 1 : 0; }

  BoundSteps stepsFor(double similarity, double count, bool isInLead) const {
    const double share = similarity == 1 ? 1 : similarity * nearShare;
    const double bonus =
        (similarity == 1 ? term.exactWeight * saturate(count, saturation) : 0) + isInLead * term.leadWeight * share;
    const double fresh = term.weight * saturate(share * count, saturation) + bonus + unseenPairs * similarity;
    // A more similar word came first, so this one starts some way up the saturation curve.
    const double rise = saturate(share * (count + 1), saturation) - saturate(share, saturation);
    return {tag, {toStep(term.weight * rise + bonus), toStep(fresh + term.pairWeight * similarity), toStep(fresh)}};
  }
};

// Notes the documents in `touched`, if that is given.
void addGroup(const SegmentScope& scope, const Postings& postings, BoundSteps steps, int32_t* cells,
              std::vector<uint32_t>* touched) {
  if (touched) postings.forEachDocument([&](uint32_t document) { touched->push_back(document); });
  if (postings.dense) return scope.kernels.stepBitmap(cells, postings.data, scope.segment.blocks(), steps);
  postings.forEachDocument([cells, steps](uint32_t document) { cells[document] = stepCell(cells[document], steps); });
}

void addTerm(const SegmentScope& scope, const TermBound& bound, uint32_t field, int32_t* cells,
             std::vector<uint32_t>* touched) {
  // Most matched words have the similarity of the one before, and the same few counts.
  constexpr uint32_t kKeptCodes = 32;
  BoundSteps kept[kKeptCodes];
  uint32_t similarity = 0, keptCodes = 0;
  const auto stepsOf = [&](uint32_t code) {
    if (code < kKeptCodes && keptCodes >> code & 1) return kept[code];
    const BoundSteps steps = bound.stepsFor(static_cast<double>(similarity) / kFullSimilarity,
                                            scope.countCode.countOf(code), scope.countCode.isInLead(code));
    if (code >= kKeptCodes) return steps;
    keptCodes |= 1u << code;
    return kept[code] = steps;
  };
  for (const MatchedWord& word : scope.wordsOf(bound.term.matched)) {
    // Spelling words come last, and only ever lower a score.
    if (word.similarity == 0) break;
    if (std::exchange(similarity, word.similarity) != word.similarity) keptCodes = 0;
    for (const uint32_t ordinal : word.ordinals()) {
      for (Postings postings = scope.segment.wordPostings(ordinal); postings.next() && postings.field <= field;) {
        if (postings.field == field) addGroup(scope, postings, stepsOf(postings.count), cells, touched);
      }
    }
  }
}

// A term that only starts a phrase leaves its tag and earns nothing. The tag alone must not pass for a score.
void clearTags(int32_t* cells, size_t blocks) {
  for (size_t at = 0; at < blocks * kBlock; at++) cells[at] &= ~kTagMask;
}

}  // namespace

bool boundScores(const SegmentScope& scope, const TextQuery& query, std::span<const NamedDocument> named,
                 const std::vector<bool>& skipped, float threshold, Accumulators& accumulators) {
  const std::vector<Term>& terms = query.terms;
  // The weight of the pair of terms `second - 1` and `second`, if `other`, which is one of the two, is skipped.
  const auto unseenPair = [&](size_t second, size_t other) {
    return second > 0 && second < terms.size() && skipped[other] ? terms[second].pairWeight : 0;
  };
  double ceiling = 0, base = 0;
  size_t postingCount = 0;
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
      postingCount += word.documents;
    }
  }
  const double units = ceiling > 0 ? kCellLimit / ceiling : 1;
  const bool hasBareTags =
      std::ranges::any_of(terms, [](const Term& term) { return term.weight == 0 && !term.matched.empty(); });
  const double leastSum = named.empty() && !scope.factors ? threshold / scaleOf(0) : 0;
  const auto sumField = [&](uint32_t field, double weight, std::vector<uint32_t>* touched = nullptr) {
    const double nearShare = scope.nearShare(weight);
    for (size_t i = 0; i < terms.size(); i++) {
      if (skipped[i]) continue;
      const double unseenPairs = unseenPair(i, i - 1) + unseenPair(i + 1, i + 1);
      const TermBound bound{
          terms[i],   query.saturation, units, terms[i].prefersExact ? nearShare : 1, static_cast<int32_t>(i + 1),
          unseenPairs};
      addTerm(scope, bound, field, accumulators.cells, touched);
    }
    if (hasBareTags && !touched) clearTags(accumulators.cells, scope.segment.blocks());
  };
  if (base == 0 && postingCount * kDocumentsPerPosting < scope.segment.documentCount()) {
    accumulators.sumFew(scope, units / kMargin, sumField);
  } else if (!accumulators.sum(scope, base * units, units / kMargin, leastSum, sumField)) {
    return false;
  }
  for (const auto [document, byName] : named) {
    accumulators.raise(document, static_cast<float>(combineScores(accumulators.totalOf(document), byName)));
  }
  if (scope.factors) accumulators.multiply(scope.factors);
  return true;
}

}  // namespace numen
