#pragma once

#include <functional>

#include "analysis/word_match.h"
#include "search/holders.h"

namespace numen {

// Neighbours in the word list, and their totals. `holders` are those of the first that has any.
struct WordRun {
  uint32_t first, words, documents, occurrences, holders;
};

// Looks words up in one segment. Every candidate from the hash table is checked against the word itself.
class Lexicon {
 public:
  explicit Lexicon(const SegmentReader& segment) : segment_(segment) {}

  void forEachMatch(const KeyedWord& query, uint32_t reach,
                    const std::function<void(uint32_t ordinal, const Overlap&)>& visit) const;
  // The ordinals of the words near this one.
  std::vector<uint32_t> near(const KeyedWord& query, uint32_t nearness) const;
  // The other words that start with this one.
  WordRun longerWords(std::string_view word, const Bitmap& mask, const std::optional<FieldSet>& fields) const;

 private:
  template <typename Visit>
  void forEachWithPrefix(std::string_view prefix, size_t most, Visit visit) const;
  template <typename IsWanted, typename Visit>
  void forEachUnder(uint32_t key, IsWanted isWanted, Visit visit) const;
  uint32_t rarestFragment(const KeyedWord& query) const;
  std::vector<uint32_t> editsAway(const KeyedWord& query, int edits) const;
  std::vector<uint32_t> soundingLike(const KeyedWord& query) const;

  const SegmentReader& segment_;
};

}  // namespace numen
