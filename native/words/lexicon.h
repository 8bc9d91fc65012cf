#pragma once

#include "analysis/word_match.h"
#include "words/word_list.h"

namespace numen {

// A word of one list that a probe reaches.
struct ReachedWord {
  std::string_view text;
  uint32_t list, ordinal, shared, anchors;
};

// How many words a lookup may still read.
class Allowance {
 public:
  struct Spent {};

  explicit Allowance(size_t words) : left_(words) {}

  void spend(size_t words) {
    if (words > left_) throw Spent();
    left_ -= words;
  }

 private:
  size_t left_;
};

// Finds words in one list by their letters. Every candidate from a key or a signature is checked against the word
// itself.
class Lexicon {
 public:
  Lexicon(const Kernels& kernels, const WordList& list, uint32_t number, Allowance& allowance,
          std::vector<ReachedWord>& reached)
      : kernels_(kernels),
        list_(list),
        words_(list.words()),
        number_(number),
        allowance_(allowance),
        reached_(reached) {}

  // Each appends to `reached`. A word that is near in two ways comes twice.
  void addWord(std::string_view word, uint32_t shared);
  void addReached(const KeyedWord& query, uint32_t reach);
  // The words that a text starts with, from `shortest` to `longest` code points.
  void addBeginnings(const KeyedWord& text, uint32_t shortest, uint32_t longest, uint32_t shared);

 private:
  template <typename HasMore, typename TakeOrdinal, typename Visit>
  void forEachWordOf(HasMore hasMore, TakeOrdinal takeOrdinal, Visit visit) const;
  template <typename Visit>
  void forEachUnder(KeyList keyed, Visit visit);
  KeyList underRarestFragment(const KeyedWord& query, uint32_t first) const;
  void addFamily(const KeyedWord& query, uint32_t reach);
  void addMisspelt(const KeyedWord& query, uint32_t reach);
  void addWithSameFirstLetter(const KeyedWord& query, uint32_t edits);
  void addWithOtherFirstLetter(const KeyedWord& query);
  void addHolding(const KeyedWord& query);
  void addSoundingLike(const KeyedWord& query);

  void add(std::string_view text, uint32_t ordinal, uint32_t shared = 0, uint32_t anchors = Anchor::kBoth) {
    reached_.push_back({text, number_, ordinal, shared, anchors});
  }

  const Kernels& kernels_;
  const WordList& list_;
  const SortedWords& words_;
  uint32_t number_;
  Allowance& allowance_;
  std::vector<ReachedWord>& reached_;
};

}  // namespace numen
