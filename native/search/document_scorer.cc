#include "search/document_scorer.h"

namespace numen {

DocumentScorer::Tables::Tables() {
  for (size_t unit = 0; unit < notable.size(); unit++) notable[unit] = unit < kFirstWord || unit >= kLongToken;
}

DocumentScorer::Tables& DocumentScorer::tablesOfThisThread() {
  thread_local const auto tables = std::make_unique<Tables>();
  return *tables;
}

DocumentScorer::DocumentScorer(const SegmentScope& scope, const TextQuery& query)
    : scope_(scope),
      query_(query),
      tables_(tablesOfThisThread()),
      tallies_(query.terms.size()),
      leastWeight_(scope.fields.empty() ? 1 : scope.nearShare(1)) {
  for (const auto [field, weight] : scope.fields) {
    weights_[field] = weight;
    scales_[field] = scope.segment.scalesOf(field);
  }
  const size_t tokenCount = size_t{kFirstWord} + scope.segment.wordCount();
  tables_.firstLinks.resize(std::max(tables_.firstLinks.size(), tokenCount));
  touched_.reserve(query.terms.size());
  links_.reserve(query.terms.size() * 16);
  for (uint32_t term = 0; term < query.terms.size(); term++) {
    for (const MatchedWord& word : scope.wordsOf(query.terms[term].matched)) {
      for (const uint32_t ordinal : word.ordinals())
        links_.push({scope.segment.tokenOf(ordinal), term, word.similarity, 0});
    }
  }
  // A word's links run from its last term to its first, so that it never pairs with itself.
  for (uint32_t link = 0; link < links_.size(); link++) {
    const uint32_t token = links_[link].token;
    links_[link].next = std::exchange(tables_.firstLinks[token], link + 1);
    if (token < kLongToken) tables_.notable[token] = 1;
  }
}

DocumentScorer::~DocumentScorer() {
  for (const Link& link : links_) {
    tables_.firstLinks[link.token] = 0;
    if (link.token < kLongToken) tables_.notable[link.token] = 0;
  }
}

float DocumentScorer::score(uint32_t document) {
  const Units units = scope_.segment.tokensOf(document);
  // Most units are of no interest, and a first pass drops them without a branch.
  uint32_t* const found = tables_.found.reserve(units.size());
  size_t count = 0;
  for (uint32_t at = 0; at < units.size(); at++) {
    found[count] = at;
    count += tables_.notable[units[at]];
  }
  const std::span<const uint32_t> firstLinks = tables_.firstLinks;
  double total = 0;
  uint32_t field = 0;
  bool placed = true;
  // `origin` is where position 0 would be if every token so far took one unit.
  const uint16_t *next = units.data(), *origin = next;
  for (const uint32_t offset : std::span(found, count)) {
    const uint16_t* at = units.data() + offset;
    if (at < next) continue;
    next = at;
    const uint32_t token = readToken(next, units.data() + units.size());
    if (token >= kFirstWord) [[likely]] {
      const uint32_t link = token < firstLinks.size() ? firstLinks[token] : 0;
      if (link != 0) tally(link, placed ? static_cast<int32_t>(at - origin) : -1);
      origin += next - at - 1;
    } else if (token < kMaxFields) {
      total += endField(field, document);
      field = token;
      origin = next;
      placed = true;
    } else if (token == kExtras) {
      placed = false;
    }
  }
  return static_cast<float>(total + endField(field, document));
}

// An extra word has the position -1.
void DocumentScorer::tally(uint32_t firstLink, int32_t position) {
  for (uint32_t link = firstLink; link != 0; link = links_[link - 1].next) {
    const uint32_t term = links_[link - 1].term, similarity = links_[link - 1].similarity;
    Tally& tally = tallies_[term];
    if (!std::exchange(tally.isTouched, true)) touched_.push_back(term);
    Occurrences& occurrences = position < 0 ? tally.extra : tally.placed;
    occurrences.exact += similarity == kFullSimilarity;
    occurrences.near += similarity == kFullSimilarity ? 0 : similarity;
    tally.respelt += similarity == 0;
    if (position < 0) continue;
    if (position < int32_t{kLeadWords}) tally.lead = std::max(tally.lead, similarity);
    const bool follows = term > 0 && tallies_[term - 1].lastPosition == position - 1;
    tally.lastRun = follows ? tallies_[term - 1].lastRun + 1 : 1;
    if (follows && tally.lastRun >= query_.terms[term].phraseLength) {
      tally.pair = std::max(tally.pair, similarity * tallies_[term - 1].lastSimilarity);
    }
    tally.lastPosition = position;
    tally.lastSimilarity = similarity;
  }
}

double DocumentScorer::worthOf(const Term& term, Tally tally, double nearShare) const {
  constexpr double kFull = kFullSimilarity;
  const uint32_t respelt = std::min(tally.respelt, tally.placed.exact);
  tally.placed.exact -= respelt;
  tally.placed.near += uint64_t{respelt} * (kFullSimilarity - 1);
  const auto earnedBy = [&](const Occurrences& found) {
    const double count = found.exact + static_cast<double>(found.near) / kFull * nearShare;
    return term.weight * saturate(count, query_.saturation) +
           term.exactWeight * saturate(found.exact, query_.saturation);
  };
  const double lead = tally.lead == kFullSimilarity ? 1 : tally.lead / kFull * nearShare;
  // An extra word repeats what stands in the text, so only one of the two counts.
  return std::max(earnedBy(tally.placed), term.ignoresExtras ? 0 : earnedBy(tally.extra)) + term.leadWeight * lead +
         term.pairWeight * (tally.pair / (kFull * kFull));
}

double DocumentScorer::endField(uint32_t field, uint32_t document) {
  double sum = 0;
  for (; !touched_.empty(); touched_.pop_back()) {
    const Term& term = query_.terms[touched_.back()];
    const Tally tally = std::exchange(tallies_[touched_.back()], {});
    if (scales_[field]) sum += worthOf(term, tally, term.prefersExact ? leastWeight_ / weights_[field] : 1);
  }
  return scales_[field] ? sum * scales_[field][document] * weights_[field] : 0;
}

}  // namespace numen
