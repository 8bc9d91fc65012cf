#include "search/term_finder.h"

namespace numen {
namespace {

constexpr size_t kUnitsAtOnce = 64;

// A low half may look like the start of a long token too, so those are counted back to one that cannot be.
bool isLowHalf(Units units, size_t at) {
  size_t first = at;
  while (first > 0 && units[first - 1] >= kLongToken) first--;
  return (at - first) % 2 == 1;
}

// Whether the word at `at` is in the lead of a field whose first word is at `first`.
bool isInLead(Units units, uint32_t first, uint32_t at) {
  if (at - first < kLeadWords || at - first >= 2 * kLeadWords) return at - first < kLeadWords;
  uint32_t words = 0;
  for (; first < at; words++) first += 1 + (units[first] >= kLongToken);
  return words < kLeadWords;
}

}  // namespace

uint32_t similarityBefore(std::span<const Occurrence> found, size_t last, const Phrase& phrase) {
  if (found[last].isExtra) return 0;
  uint32_t before = 0, start = found[last].start;
  for (size_t term = phrase.size() - 1; term-- > 0;) {
    uint32_t best = 0;
    const uint32_t end = start;
    for (; last > 0 && found[last - 1].end >= end; last--) {
      const Occurrence& word = found[last - 1];
      if (word.end != end || word.term != phrase[term]) continue;
      best = std::max<uint32_t>(best, word.similarity);
      start = word.start;
    }
    if (best == 0) return 0;
    before = before == 0 ? best : before;
  }
  return before;
}

TermFinder::TermFinder(const SegmentScope& scope, std::span<const Term> terms, std::span<const PlacedTerm> placed)
    : scope_(scope), terms_(terms), placed_(placed) {
  constexpr size_t kSlotsPerWord = 2, kMarksPerWord = 64, kLeastMarks = 1024, kMostMarks = 65536, kMostLinked = 256;
  const auto linkedEnd = [](const PlacedTerm& term) {
    return term.end - term.first > kMostLinked ? term.first : term.end;
  };
  prefetchValues(scope.segment.wordTokens(), placed);
  size_t count = 0;
  for (size_t at = 0; at < placed.size(); at++) {
    const PlacedTerm& term = placed[at];
    count += term.words.size() + linkedEnd(term) - term.first;
    if (linkedEnd(term) < term.end) completed_.push_back(static_cast<uint16_t>(at));
  }
  firstLinks_.resize(std::bit_ceil(count * kSlotsPerWord + 1));
  filter_.assign(std::bit_ceil(std::clamp(count * kMarksPerWord, kLeastMarks, kMostMarks)), !completed_.empty());
  for (const uint32_t field : scope.segment.fields()) filter_[field % kMaxFields] = 1;
  filter_[kItemBreak] = filter_[kExtras] = 1;
  links_.reserve(count);
  for (size_t at = 0; at < placed.size(); at++) {
    const auto link = [&](uint32_t ordinal, uint32_t similarity, bool isCompletion) {
      const uint32_t token = scope.segment.tokenOf(ordinal);
      filter_[token & (filter_.size() - 1)] = 1;
      uint32_t& first = firstLinks_[token & (firstLinks_.size() - 1)];
      links_.push({token, first, static_cast<uint16_t>(at), static_cast<uint8_t>(similarity), isCompletion});
      first = static_cast<uint32_t>(links_.size());
    };
    for (const PlacedWord& word : placed[at].words) link(word.ordinal, word.similarity, false);
    for (uint32_t ordinal = placed[at].first; ordinal < linkedEnd(placed[at]); ordinal++)
      link(ordinal, terms[at].completions->similarity, true);
  }
}

// A bit for each unit that may be a mark or end a term's token. Most are of no interest, and this has no branch.
inline uint64_t TermFinder::notableIn(Units units) const {
  const uint8_t* const filter = filter_.data();
  const size_t mask = filter_.size() - 1;
  uint64_t notable = 0;
  size_t at = units.size();
  for (; at % 4 != 0; at--) notable = notable * 2 + filter[units[at - 1] & mask];
  for (; at > 0; at -= 4) {
    const auto pair = [&](size_t end) { return filter[units[end - 1] & mask] * 2u + filter[units[end - 2] & mask]; };
    notable = notable * 16 + (pair(at) * 4 + pair(at - 2));
  }
  return notable;
}

std::span<const Occurrence> TermFinder::find(uint32_t document) const {
  thread_local Growing<Occurrence> buffer;
  Growing<Occurrence>& found = buffer;
  found.clear();
  const Units units = scope_.segment.tokensOf(document);
  uint32_t field = 0, fieldStart = 0;
  bool isSearched = false, isExtra = false;
  const auto visit = [&](uint32_t at) {
    const bool isLong = isLowHalf(units, at);
    if (!isLong && units[at] >= kLongToken) return;
    const uint32_t token = isLong ? (units[at - 1] - kLongToken) << 16 | units[at] : units[at];
    if (token < kFirstWord) {
      isExtra = token == kExtras || (isExtra && token == kItemBreak);
      if (token >= kMaxFields) return;
      field = token;
      isSearched = scope_.fields.has(field);
      fieldStart = at + 1;
      return;
    }
    if (!isSearched) return;
    const auto note = [&](uint16_t term, uint32_t similarity, bool isCompletion) {
      if (!terms_[term].isIn(field)) return;
      found.push({at - isLong, at + 1, term, static_cast<uint8_t>(similarity), static_cast<uint8_t>(field), isExtra,
                  isInLead(units, fieldStart, at - isLong), isCompletion});
    };
    for (uint32_t link = firstLinks_[token & (firstLinks_.size() - 1)]; link != 0; link = links_[link - 1].next) {
      const Link& linked = links_[link - 1];
      if (linked.token == token) note(linked.term, linked.similarity, linked.isCompletion);
    }
    for (const uint16_t term : completed_) {
      if (scope_.segment.ordinalOf(token) - placed_[term].first < placed_[term].end - placed_[term].first)
        note(term, terms_[term].completions->similarity, true);
    }
  };
  for (size_t first = 0; first < units.size(); first += kUnitsAtOnce) {
    uint64_t notable = notableIn(units.subspan(first, std::min(kUnitsAtOnce, units.size() - first)));
    for (; notable != 0; notable &= notable - 1) visit(static_cast<uint32_t>(first + std::countr_zero(notable)));
  }
  return found.view();
}

}  // namespace numen
