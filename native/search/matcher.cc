#include "search/matcher.h"

#include <functional>

#include "search/name_finder.h"

namespace numen {
namespace {

template <typename Operation>
void combine(Bitmap& target, const Bitmap& other, Operation operation) {
  for (size_t i = 0; i < target.size(); i++) target[i] = operation(target[i], other[i]);
}

bool isEmpty(const Bitmap& bits) {
  return std::ranges::all_of(bits, [](uint32_t word) { return word == 0; });
}

bool isAmong(const std::vector<uint32_t>& sorted, uint32_t token) {
  return sorted.size() == 1 ? sorted[0] == token : std::ranges::binary_search(sorted, token);
}

std::bitset<kMaxFields> searchedBy(const SegmentScope& scope) {
  std::bitset<kMaxFields> searched;
  for (const FieldWeight& entry : scope.fields) searched.set(entry.field);
  return searched;
}

Bitmap allowedBy(const SegmentScope& scope) {
  if (!scope.mask.empty()) return scope.mask;
  Bitmap all(scope.segment.blocks(), ~0u);
  if (const uint32_t rest = scope.segment.documentCount() % 32) all.back() = (1u << rest) - 1;
  return all;
}

void markDocuments(Postings postings, const std::bitset<kMaxFields>& searched, Bitmap& bits) {
  while (postings.next()) {
    if (!searched[postings.field]) continue;
    if (postings.dense) {
      for (size_t i = 0; i < bits.size(); i++) bits[i] |= loadUnaligned<uint32_t>(postings.data + i * 4);
      continue;
    }
    postings.forEachDocument([&](uint32_t document) {
      if (document / 32 < bits.size()) bits[document / 32] |= 1u << document % 32;
    });
  }
}

}  // namespace

Matcher::Matcher(const SegmentScope& scope, const TextCondition& condition)
    : scope_(scope), searched_(searchedBy(scope)), candidates_(allowedBy(scope)) {
  for (const Phrase& phrase : condition.required) require({&phrase, 1});
  if (isEmpty(candidates_)) return;
  const Bitmap withRequired = candidates_;
  const size_t firstClause = required_.size();
  for (const auto& clause : condition.clauses) require(clause);
  admitNames(condition.names, withRequired, firstClause);
  if (condition.excluded.empty()) return;
  excluded_ = choiceOf(condition.excluded);
  combine(candidates_, excluded_.certain, std::bit_xor());
}

bool Matcher::matches(uint32_t document) const {
  return std::ranges::all_of(required_, [&](const Choice& choice) { return holds(choice, document); }) &&
         (excluded_.sequences.empty() || !holds(excluded_, document));
}

Bitmap Matcher::all() && {
  if (required_.empty() && excluded_.sequences.empty()) return std::move(candidates_);
  forEachBit(reinterpret_cast<const uint8_t*>(candidates_.data()), candidates_.size(), [&](uint32_t document) {
    if (!matches(document)) candidates_[document / 32] &= ~(1u << document % 32);
  });
  return std::move(candidates_);
}

void Matcher::require(std::span<const Phrase> phrases) {
  if (isEmpty(candidates_)) return;
  Choice choice = choiceOf(phrases);
  candidates_ = choice.certain;
  for (const Sequence& sequence : choice.sequences) combine(candidates_, sequence.holdersOfWords, std::bit_or());
  if (candidates_ != choice.certain) required_.push_back(std::move(choice));
}

// A name meets every clause.
void Matcher::admitNames(std::span<const NameKey> keys, const Bitmap& among, size_t firstClause) {
  const std::span<Choice> clauses = std::span(required_).subspan(firstClause);
  if (keys.empty() || (clauses.empty() && candidates_ == among)) return;
  NameFinder names(scope_, keys);
  for (const NamedDocument& named : names.candidates()) {
    const uint32_t document = named.document, bit = 1u << document % 32;
    const auto isCertain = [&](const Choice& clause) { return hasBit(clause.certain, document); };
    if (!hasBit(among, document) || (hasBit(candidates_, document) && std::ranges::all_of(clauses, isCertain)))
      continue;
    if (names.scoreOf(document) == 0) continue;
    candidates_[document / 32] |= bit;
    for (Choice& clause : clauses) clause.certain[document / 32] |= bit;
  }
}

// Its bitmaps hold only candidates.
Matcher::Choice Matcher::choiceOf(std::span<const Phrase> phrases) const {
  Choice choice{Bitmap(candidates_.size()), {}};
  for (const Phrase& phrase : phrases) {
    if (phrase.size() == 1) {
      addHolders(phrase[0], choice.certain);
    } else if (Sequence sequence = sequenceOf(phrase); !sequence.words.empty()) {
      choice.sequences.push_back(std::move(sequence));
    }
  }
  combine(choice.certain, candidates_, std::bit_and());
  return choice;
}

void Matcher::addHolders(const MatchedWords& matched, Bitmap& bits) const {
  for (const MatchedWord& word : scope_.wordsOf(matched)) {
    for (const uint32_t ordinal : word.ordinals()) markDocuments(scope_.segment.wordPostings(ordinal), searched_, bits);
  }
}

// It has no words if no candidate holds them all.
Matcher::Sequence Matcher::sequenceOf(const Phrase& phrase) const {
  if (std::ranges::any_of(phrase, [&](const MatchedWords& word) { return scope_.wordsOf(word).empty(); })) return {};
  Sequence sequence{candidates_, {}};
  for (const MatchedWords& matched : phrase) {
    Bitmap holders(candidates_.size());
    addHolders(matched, holders);
    combine(sequence.holdersOfWords, holders, std::bit_and());
    if (isEmpty(sequence.holdersOfWords)) return {};
    Tokens& tokens = sequence.words.emplace_back();
    for (const MatchedWord& word : scope_.wordsOf(matched)) {
      for (const uint32_t ordinal : word.ordinals()) tokens.push_back(scope_.segment.tokenOf(ordinal));
    }
    std::ranges::sort(tokens);
  }
  return sequence;
}

bool Matcher::holds(const Choice& choice, uint32_t document) const {
  return hasBit(choice.certain, document) || std::ranges::any_of(choice.sequences, [&](const Sequence& sequence) {
           return hasBit(sequence.holdersOfWords, document) &&
                  holdsInOrder(scope_.segment.tokensOf(document), sequence.words);
         });
}

bool Matcher::holdsInOrder(Units units, const std::vector<Tokens>& words) const {
  bool searching = false;
  for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
    size_t matched = 0;
    for (const uint16_t* next = at; searching && next < end; matched++) {
      if (!isAmong(words[matched], readToken(next, end))) break;
      if (matched + 1 == words.size()) return true;
    }
    const uint32_t token = readToken(at, end);
    if (token < kMaxFields) searching = searched_[token];
    if (token == kExtras) searching = false;
  }
  return false;
}

Bitmap matchSegment(const SegmentScope& scope, const TextCondition& condition) {
  return Matcher(scope, condition).all();
}

Bitmap matchSegment(const SegmentScope& scope, const PaperQuery& query) {
  const auto searched = searchedBy(scope);
  Bitmap matches(scope.segment.blocks());
  for (const WeightedFeature& entry : query)
    markDocuments(scope.segment.featurePostings(entry.feature), searched, matches);
  combine(matches, allowedBy(scope), std::bit_and());
  return matches;
}

}  // namespace numen
