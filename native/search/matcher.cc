#include "search/matcher.h"

#include <bitset>
#include <functional>

#include "search/name_finder.h"

namespace numen {
namespace {

template <typename Operation>
void combine(Bitmap& target, const Bitmap& other, Operation operation) {
  for (size_t i = 0; i < target.size(); i++) target[i] = operation(target[i], other[i]);
}

class Matcher {
 public:
  explicit Matcher(const SegmentScope& scope) : scope_(scope) {
    for (const FieldWeight& entry : scope.fields) searched_.set(entry.field);
  }

  Bitmap allowed() const {
    if (!scope_.mask.empty()) return scope_.mask;
    Bitmap all(scope_.segment.blocks(), ~0u);
    if (const uint32_t rest = scope_.segment.documentCount() % 32) all.back() = (1u << rest) - 1;
    return all;
  }

  void addHolders(Postings postings, Bitmap& bits) const {
    while (postings.next()) {
      if (!searched_[postings.field]) continue;
      if (postings.dense) {
        for (size_t i = 0; i < bits.size(); i++) bits[i] |= loadUnaligned<uint32_t>(postings.data + i * 4);
        continue;
      }
      postings.forEachDocument([&](uint32_t document) {
        if (document / 32 < bits.size()) bits[document / 32] |= 1u << document % 32;
      });
    }
  }

  Bitmap holdersOfAny(std::span<const Phrase> phrases, const Bitmap& among) const {
    Bitmap found(among.size());
    for (const Phrase& phrase : phrases) {
      Bitmap bits = among;
      for (const MatchedWords& word : phrase) {
        Bitmap holders(among.size());
        for (const MatchedWord& word : scope_.wordsOf(word))
          addHolders(scope_.segment.wordPostings(word.ordinal), holders);
        combine(bits, holders, std::bit_and());
      }
      if (phrase.size() > 1) keepInOrder(phrase, bits);
      combine(found, bits, std::bit_or());
    }
    return found;
  }

 private:
  using Tokens = std::vector<uint32_t>;

  void keepInOrder(const Phrase& phrase, Bitmap& bits) const {
    std::vector<Tokens> words;
    for (const MatchedWords& word : phrase) {
      Tokens& tokens = words.emplace_back();
      for (const MatchedWord& word : scope_.wordsOf(word)) tokens.push_back(scope_.segment.tokenOf(word.ordinal));
      std::sort(tokens.begin(), tokens.end());
    }
    forEachBit(reinterpret_cast<const uint8_t*>(bits.data()), bits.size(), [&](uint32_t document) {
      if (!holdsInOrder(scope_.segment.tokensOf(document), words)) bits[document / 32] &= ~(1u << document % 32);
    });
  }

  bool holdsInOrder(Units units, const std::vector<Tokens>& words) const {
    bool searching = false;
    for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
      size_t matched = 0;
      for (const uint16_t* next = at; searching && next < end; matched++) {
        if (!std::binary_search(words[matched].begin(), words[matched].end(), readToken(next, end))) break;
        if (matched + 1 == words.size()) return true;
      }
      const uint32_t token = readToken(at, end);
      if (token < kMaxFields) searching = searched_[token];
      if (token == kExtras) searching = false;
    }
    return false;
  }

  const SegmentScope& scope_;
  std::bitset<kMaxFields> searched_;
};

}  // namespace

Bitmap matchSegment(const SegmentScope& scope, const TextCondition& condition) {
  const Matcher matcher(scope);
  Bitmap matches = matcher.allowed();
  for (const auto& clause : condition.clauses) matches = matcher.holdersOfAny(clause, matches);
  NameFinder names(scope, condition.names);
  for (const auto [document, bound] : names.candidates()) {
    if (!hasBit(matches, document) && names.scoreOf(document) > 0) matches[document / 32] |= 1u << document % 32;
  }
  for (const Phrase& phrase : condition.required) matches = matcher.holdersOfAny({&phrase, 1}, matches);
  combine(matches, matcher.holdersOfAny(condition.excluded, matches), std::bit_xor());
  return matches;
}

Bitmap matchSegment(const SegmentScope& scope, const PaperQuery& query) {
  const Matcher matcher(scope);
  Bitmap matches(scope.segment.blocks());
  for (const WeightedFeature& entry : query) matcher.addHolders(scope.segment.featurePostings(entry.feature), matches);
  combine(matches, matcher.allowed(), std::bit_and());
  return matches;
}

}  // namespace numen
