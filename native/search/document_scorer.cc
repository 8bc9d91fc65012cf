#include "search/document_scorer.h"

namespace numen {

DocumentScorer::DocumentScorer(const TextQuery& query, const SearchedFields& fields)
    : query_(query),
      fields_(fields),
      tallies_(query.terms.size()),
      firstBonuses_(query.terms.size()),
      nextBonuses_(query.bonuses.size()),
      products_(query.bonuses.size()),
      bests_(query.terms.size() + query.bonuses.size()) {
  for (uint32_t bonus = 0; bonus < query.bonuses.size(); bonus++)
    nextBonuses_[bonus] = std::exchange(firstBonuses_[query.bonuses[bonus].phrase.back()], bonus + 1);
}

float DocumentScorer::score(std::span<const Occurrence> found, std::span<const float* const> scales,
                            uint32_t document) {
  total_ = 0;
  for (size_t at = 0; at < found.size(); at++) {
    tally(found, at);
    const uint32_t field = found[at].field;
    if (at + 1 < found.size() && found[at + 1].field == field) continue;
    const double weight = fields_.weightOf(field);
    const float* ofField = scales[fields_.placeOf(field)];
    endField(fields_.lightest / weight, ofField ? ofField[document] * weight : 0);
  }
  for (const uint32_t part : scored_) bests_[part] = 0;
  scored_.clear();
  return static_cast<float>(total_);
}

inline void DocumentScorer::tally(std::span<const Occurrence> found, size_t at) {
  const Occurrence& word = found[at];
  const uint32_t similarity = word.similarity;
  Tally& tally = tallies_[word.term];
  if (!std::exchange(tally.isTouched, true)) touched_.push(word.term);
  Counts& counts = word.isExtra ? tally.extra : tally.placed;
  if (word.isCompletion) {
    counts.completion = similarity;
  } else {
    counts.exact += similarity == kFullSimilarity;
    counts.near += similarity == kFullSimilarity ? 0 : similarity;
    tally.respelt += similarity == 0;
  }
  if (word.isExtra) return;
  tally.lead = std::max(tally.lead, word.isInLead ? similarity : 0);
  if (at == 0 || found[at - 1].end < word.start) return;
  for (uint32_t next = firstBonuses_[word.term]; next != 0; next = nextBonuses_[next - 1]) {
    const uint32_t product = similarity * similarityBefore(found, at, query_.bonuses[next - 1].phrase);
    if (product <= products_[next - 1]) continue;
    if (std::exchange(products_[next - 1], product) == 0) earned_.push(next - 1);
  }
}

inline double DocumentScorer::worthOf(const Term& term, Tally tally, double nearShare) const {
  constexpr double kFull = kFullSimilarity;
  const uint32_t respelt = std::min(tally.respelt, tally.placed.exact);
  tally.placed.exact -= respelt;
  tally.placed.near += uint64_t{respelt} * (kFullSimilarity - 1);
  const auto earnedBy = [&](const Counts& found) {
    const double count = found.exact + static_cast<double>(found.near) / kFull * nearShare;
    return term.weight * saturate(std::max(count, found.completion / kFull * nearShare), query_.saturation) +
           term.exactWeight * saturate(found.exact, query_.saturation);
  };
  const double lead = tally.lead == kFullSimilarity ? 1 : tally.lead / kFull * nearShare;
  // An extra word repeats what stands in the text, so only one of the two counts.
  const bool hasExtras = !term.ignoresExtras && (tally.extra.exact | tally.extra.near | tally.extra.completion) != 0;
  return std::max(earnedBy(tally.placed), hasExtras ? earnedBy(tally.extra) : 0) + term.leadWeight * lead;
}

inline void DocumentScorer::add(uint32_t part, double worth) {
  const double best = bests_[part];
  total_ += std::max(0.0, worth - best) + std::min(worth, best) / kOtherFieldsDivisor;
  if (worth <= best) return;
  if (best == 0) scored_.push(part);
  bests_[part] = worth;
}

void DocumentScorer::endField(double nearShare, double scale) {
  for (const uint32_t at : touched_) {
    const Term& term = query_.terms[at];
    add(at, scale * worthOf(term, std::exchange(tallies_[at], {}), term.prefersExact ? nearShare : 1));
  }
  for (const uint32_t at : earned_) {
    const double likeness = std::exchange(products_[at], 0) / double{kFullSimilarity * kFullSimilarity};
    add(static_cast<uint32_t>(tallies_.size()) + at, scale * query_.bonuses[at].weight * likeness);
  }
  touched_.clear();
  earned_.clear();
}

}  // namespace numen
