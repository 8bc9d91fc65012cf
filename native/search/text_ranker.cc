#include "search/document_scorer.h"
#include "search/matcher.h"
#include "search/rankers.h"
#include "search/score_bounds.h"

namespace numen {
namespace {

// The share of the query's ceiling that skipped terms may hold. More reads fewer postings and scores more documents.
constexpr double kSkippedShare = 0.03;
// Once earlier segments have set a threshold, they may hold this share of it in a document of usual length.
constexpr double kThresholdShare = 0.35;
// Scoring a document costs about as much as reading this many postings.
constexpr size_t kEntriesPerDocument = 300;

constexpr size_t kPrefetchedDocuments = 64;

struct Skipping {
  std::vector<bool> terms;
  size_t entries = 0, savedEntries = 0;
};

double usualScale(const SegmentScope& scope) {
  double weight = 0;
  for (const FieldWeight& field : scope.fields) weight += field.weight;
  const double texts = static_cast<double>(scope.segment.documentCount() * scope.fields.size());
  return weight * scaleOf(scope.segment.totalLength() / (texts + 1));
}

// Picks the terms that weigh least for the entries that they would cost.
Skipping chooseSkipped(const SegmentScope& scope, const TextQuery& query, const TopHits& top) {
  struct Costly {
    size_t term, size;
    double ceiling;
  };
  Skipping skipping{std::vector<bool>(query.terms.size())};
  std::vector<Costly> costly;
  double budget = 0;
  size_t& entries = skipping.entries;
  for (size_t term = 0; term < query.terms.size(); term++) {
    size_t size = 0;
    for (const MatchedWord& word : scope.wordsOf(query.terms[term].matched)) {
      size += word.documents;
      scope.segment.prefetchWordTables(word.ordinal);
    }
    if (size == 0) continue;
    const double ceiling = ceilingOf(query.terms[term], query.saturation);
    entries += size;
    budget += kSkippedShare * ceiling;
    if (size > kEntriesPerDocument / 3 && ceiling > 0) costly.push_back({term, size, ceiling});
  }
  budget = std::max(budget, kThresholdShare * top.threshold() / usualScale(scope));
  std::sort(costly.begin(), costly.end(),
            [](const Costly& a, const Costly& b) { return a.ceiling / a.size < b.ceiling / b.size; });
  for (const auto [term, size, ceiling] : costly) {
    // With too few other entries to fill the page, the skipped terms would decide it.
    if (ceiling > budget || (!top.isFull() && entries - skipping.savedEntries - size < top.limit())) continue;
    budget -= ceiling;
    skipping.terms[term] = true;
    skipping.savedEntries += size;
  }
  return skipping;
}

// Scores documents in falling order of their bounds.
class CandidateScorer {
 public:
  CandidateScorer(const SegmentScope& scope, const TextQuery& query, const Matcher* matcher, NameFinder& names,
                  std::span<const NamedDocument> named, Accumulators& accumulators, TopHits& top)
      : scope_(scope),
        query_(query),
        matcher_(matcher),
        names_(names),
        named_(named),
        accumulators_(accumulators),
        top_(top) {}

  void offer(uint32_t document) {
    if (!matcher_ || matcher_->matches(document)) top_.offer(scope_.addressOf(document), scoreOf(document));
  }

  // Returns false if more than `most` documents could still win.
  bool run(size_t most) {
    for (const uint32_t document : scored_) accumulators_.exclude(document);
    // The best few raise the threshold first, so that the full list of candidates is short.
    const float cut = accumulators_.cutFor(top_.limit(), top_.threshold());
    return scoreFrom(cut, most) && (top_.threshold() >= cut || scoreFrom(top_.threshold(), most));
  }

 private:
  // It rounds at the same steps as the bound does, so it cannot pass that.
  float scoreOf(uint32_t document) {
    const bool isNamed = std::ranges::binary_search(named_, document, {}, &NamedDocument::document);
    const float byName = isNamed ? names_.scoreOf(document) : 0;
    if (!scorer_) scorer_.emplace(scope_, query_);
    const auto score = static_cast<float>(combineScores(scorer_->score(document), byName));
    return scope_.factors ? score * scope_.factors[document] : score;
  }

  bool scoreFrom(float least, size_t most) {
    candidates_.clear();
    // Positive floats order as their bits do, so a bound and its document sort as one integer.
    const bool areFew = accumulators_.forEachAtLeast(least, [&](uint32_t document, float bound) {
      candidates_.push_back(uint64_t{std::bit_cast<uint32_t>(bound)} << 32 | document);
      return candidates_.size() <= most;
    });
    if (!areFew) return false;
    for (size_t i = 0; i < std::min(candidates_.size(), kPrefetchedDocuments); i++) {
      scope_.segment.prefetchTokens(static_cast<uint32_t>(candidates_[i]));
    }
    std::make_heap(candidates_.begin(), candidates_.end());
    for (auto end = candidates_.end(); end != candidates_.begin(); std::pop_heap(candidates_.begin(), end--)) {
      const auto document = static_cast<uint32_t>(candidates_.front());
      if (std::bit_cast<float>(static_cast<uint32_t>(candidates_.front() >> 32)) < top_.threshold()) break;
      offer(document);
      scored_.push_back(document);
      accumulators_.exclude(document);
    }
    return true;
  }

  const SegmentScope& scope_;
  const TextQuery& query_;
  // Made at first use, since many segments have no candidate.
  std::optional<DocumentScorer> scorer_;
  const Matcher* matcher_;
  NameFinder& names_;
  std::span<const NamedDocument> named_;
  Accumulators& accumulators_;
  TopHits& top_;
  std::vector<uint64_t> candidates_;
  std::vector<uint32_t> scored_;
};

// The documents under the mask, unless there are more than `most`.
std::optional<std::vector<uint32_t>> fewUnderMask(const SegmentScope& scope, size_t most) {
  if (scope.mask.empty()) return {};
  std::vector<uint32_t> documents;
  for (size_t block = 0; block < scope.mask.size(); block++) {
    for (uint32_t word = scope.mask[block]; word != 0; word &= word - 1) {
      const auto document = static_cast<uint32_t>(block * kBlock + std::countr_zero(word));
      if (document < scope.segment.documentCount()) documents.push_back(document);
    }
    if (documents.size() > most) return {};
  }
  return documents;
}

// The most that any document can score by its words.
double ceilingOfWords(const SegmentScope& scope, const TextQuery& query) {
  double sum = 0, weight = 0;
  for (const Term& term : query.terms) sum += ceilingOf(term, query.saturation) + term.pairWeight;
  for (const FieldWeight& field : scope.fields) weight += field.weight;
  return sum * weight * scaleOf(1) * kMargin;
}

// The least name score that could reach the page, whether it is the greater or the lesser of a document's two.
double leastNameScore(double threshold, double byWords) {
  return std::min(threshold - byWords / kTieBreakDivisor, (threshold - byWords) * kTieBreakDivisor);
}

void rankUnderMask(const SegmentScope& scope, const TextQuery& query, const Matcher* matcher, TopHits& top) {
  const Skipping skipping = chooseSkipped(scope, query, top);
  // Scoring this many documents costs no more than bounding them all.
  const size_t mostScored = (skipping.entries - skipping.savedEntries) / kEntriesPerDocument + 4;
  auto few = fewUnderMask(scope, mostScored);
  if (few && few->empty()) return;
  // Once names fill the page, words alone may be unable to reach it.
  const double leastByName =
      scope.factors ? 0 : leastNameScore(top.threshold() / kMargin, ceilingOfWords(scope, query));
  const bool needsName = leastByName > 0;
  NameFinder names(scope, query.names);
  const std::vector<NamedDocument> named = names.candidates(leastByName);
  if (named.empty() && (needsName || skipping.entries == 0)) return;
  if (needsName && named.size() <= mostScored) {
    few.emplace();
    for (const NamedDocument& item : named) few->push_back(item.document);
  }
  Accumulators& accumulators = Accumulators::ofThisThread();
  CandidateScorer candidates(scope, query, matcher, names, named, accumulators, top);
  if (few) {
    for (const uint32_t document : *few) scope.segment.prefetchTokens(document);
    for (const uint32_t document : *few) candidates.offer(document);
    return;
  }
  if (!boundScores(scope, query, named, skipping.terms, top.threshold(), accumulators)) return;
  // Skipping loosens the bounds. Where that would cost more than it saved, every list is read after all.
  const size_t worthwhile = (top.isFull() ? 2 : 16) * top.limit() + skipping.savedEntries / kEntriesPerDocument;
  if (candidates.run(skipping.savedEntries > 0 ? worthwhile : SIZE_MAX)) return;
  boundScores(scope, query, named, std::vector<bool>(query.terms.size()), top.threshold(), accumulators);
  candidates.run(SIZE_MAX);
}

}  // namespace

void rankSegment(const SegmentScope& scope, const TextQuery& query, TopHits& top) {
  if (!query.condition) return rankUnderMask(scope, query, nullptr, top);
  const Matcher matcher(scope, *query.condition);
  rankUnderMask(scope.under(matcher.candidates()), query, &matcher, top);
}

}  // namespace numen
