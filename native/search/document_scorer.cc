#include "search/document_scorer.h"

namespace numen {
namespace {

std::vector<uint32_t>& linksOfThisThread() {
  thread_local std::vector<uint32_t> firstLinks;
  return firstLinks;
}

}  // namespace

DocumentScorer::DocumentScorer(const Scope& scope, const TextQuery& query)
    : scope_(scope), query_(query), firstLinks_(linksOfThisThread()), tallies_(query.terms.size()) {
  for (const auto [field, weight] : scope.fields) {
    weights_[field] = weight;
    scales_[field] = scope.segment.scalesOf(field);
  }
  firstLinks_.resize(std::max(firstLinks_.size(), size_t{kFirstWord} + scope.segment.wordCount()));
  touched_.reserve(query.terms.size());
  for (uint32_t term = 0; term < query.terms.size(); term++) {
    for (const Member& member : scope.membersOf(query.terms[term].members)) {
      if (member.ordinal >= scope.segment.wordCount()) scope.segment.pages().fail("a word is out of range");
      links_.push_back({kFirstWord + member.ordinal, term, member.similarity, 0});
    }
  }
  // A word's links run from its last term to its first, so that it never pairs with itself.
  for (uint32_t link = 0; link < links_.size(); link++) {
    links_[link].next = std::exchange(firstLinks_[links_[link].token], link + 1);
  }
}

DocumentScorer::~DocumentScorer() {
  for (const Link& link : links_) firstLinks_[link.token] = 0;
}

float DocumentScorer::score(uint32_t document) {
  const Units units = scope_.segment.tokensOf(document);
  const std::span<const uint32_t> firstLinks = firstLinks_;
  double total = 0;
  uint32_t field = 0;
  bool placed = true;
  int32_t position = 0;
  for (const uint16_t *at = units.data(), *end = at + units.size(); at < end; position++) {
    const uint32_t token = readToken(at, end);
    if (token >= kFirstWord) [[likely]] {
      if (token < firstLinks.size() && firstLinks[token] != 0) tally(firstLinks[token], placed ? position : -1);
    } else if (token < kMaxFields) {
      total += endField(field, document);
      field = token;
      position = -1;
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
    if (tally.sum == 0) touched_.push_back(term);
    tally.sum += similarity;
    tally.exact += similarity == kFullSimilarity;
    if (position < 0) continue;
    if (position < int32_t{kLeadWords}) tally.lead = std::max(tally.lead, similarity);
    if (term > 0 && tallies_[term - 1].lastPosition == position - 1) {
      tally.pair = std::max(tally.pair, similarity * tallies_[term - 1].lastSimilarity);
    }
    tally.lastPosition = position;
    tally.lastSimilarity = similarity;
  }
}

double DocumentScorer::endField(uint32_t field, uint32_t document) {
  constexpr double kFull = kFullSimilarity;
  double sum = 0;
  for (; !touched_.empty(); touched_.pop_back()) {
    const Term& term = query_.terms[touched_.back()];
    const Tally tally = std::exchange(tallies_[touched_.back()], {});
    sum += term.weight * saturate(static_cast<double>(tally.sum) / kFull, query_.saturation) +
           term.exactWeight * saturate(tally.exact, query_.saturation) + term.leadWeight * (tally.lead / kFull) +
           term.pairWeight * (tally.pair / (kFull * kFull));
  }
  return scales_[field] ? sum * scales_[field][document] * weights_[field] : 0;
}

}  // namespace numen
