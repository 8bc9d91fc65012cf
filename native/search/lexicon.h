#pragma once

#include <bitset>
#include <functional>

#include "analysis/word_match.h"
#include "segment/reader.h"

namespace numen {

using FieldSet = std::bitset<kMaxFields>;

// Looks words up in one segment. Every candidate from the hash table is checked against the word itself.
class Lexicon {
 public:
  explicit Lexicon(const SegmentReader& segment) : segment_(segment) {}

  void forEachMatch(const KeyedWord& query, uint32_t reach,
                    const std::function<void(uint32_t ordinal, const Overlap&)>& visit) const;
  // The ordinals of the words near this one.
  std::vector<uint32_t> near(const KeyedWord& query, uint32_t nearness) const;
  // The ordinals of the words that start so, and that someone wrote.
  std::vector<uint32_t> completions(std::string_view prefix) const;
  uint32_t countDocuments(uint32_t ordinal, const Bitmap& mask, const std::optional<FieldSet>& fields) const;

 private:
  template <typename Visit>
  void forEachWithPrefix(std::string_view prefix, size_t most, Visit visit) const;
  template <typename Visit>
  void forEachUnder(uint32_t key, Visit visit) const;
  uint32_t rarestFragment(const KeyedWord& query) const;
  std::vector<uint32_t> editsAway(const KeyedWord& query, int edits) const;
  std::vector<uint32_t> soundingLike(const KeyedWord& query) const;

  const SegmentReader& segment_;
};

}  // namespace numen
