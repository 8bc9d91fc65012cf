#pragma once

#include <bitset>

#include "search/query.h"

namespace numen {

// Which documents of a segment meet a condition. The postings give the candidates. Only a token stream shows whether
// words stand in order, so that is checked for one document at a time, and a ranking asks about few.
class Matcher {
 public:
  Matcher(const SegmentScope& scope, const TextCondition& condition);

  // Every match is among these, which are all under the mask.
  const Bitmap& candidates() const { return candidates_; }
  // Call only for a candidate.
  bool matches(uint32_t document) const;
  Bitmap all() &&;

 private:
  using Tokens = std::vector<uint32_t>;

  // A phrase of several words.
  struct Sequence {
    Bitmap holdersOfWords;
    std::vector<Tokens> words;
  };

  // Some phrases, of which a document may hold any.
  struct Choice {
    Bitmap certain;
    std::vector<Sequence> sequences;
  };

  void require(std::span<const Phrase> phrases);
  void admitNames(std::span<const NameKey> keys, const Bitmap& among, size_t firstClause);
  Choice choiceOf(std::span<const Phrase> phrases) const;
  void addHolders(const MatchedWords& matched, Bitmap& bits) const;
  Sequence sequenceOf(const Phrase& phrase) const;
  bool holds(const Choice& choice, uint32_t document) const;
  bool holdsInOrder(Units units, const std::vector<Tokens>& words) const;

  const SegmentScope& scope_;
  std::bitset<kMaxFields> searched_;
  Bitmap candidates_;
  // Only those that the postings leave in doubt.
  std::vector<Choice> required_;
  Choice excluded_;
};

// Finds every matching document of a segment, without scores.
Bitmap matchSegment(const SegmentScope& scope, const TextCondition& condition);
Bitmap matchSegment(const SegmentScope& scope, const PaperQuery& query);

}  // namespace numen
