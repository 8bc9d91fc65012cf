#pragma once

#include "words/holders.h"
#include "words/lexicon.h"

namespace numen {

// One word, as each list that has it gave it.
using SameWord = std::span<const ReachedWord>;

// Brings the finds of each word together, with the first list's first.
inline void gatherRepeats(std::vector<ReachedWord>& reached) {
  const auto keyOf = [](const ReachedWord& word) { return std::tie(word.text, word.shared, word.list); };
  std::ranges::sort(reached, {}, keyOf);
  reached.erase(std::ranges::unique(reached, {}, keyOf).begin(), reached.end());
}

// Calls `visit(SameWord)` for each word. Any repeats must have been gathered.
template <typename Visit>
void forEachWord(std::span<const ReachedWord> reached, bool mayRepeat, Visit visit) {
  for (size_t first = 0, end = 1; first < reached.size(); first = end++) {
    const ReachedWord& word = reached[first];
    while (mayRepeat && end < reached.size() && reached[end].text == word.text && reached[end].shared == word.shared)
      end++;
    visit(SameWord(&word, end - first));
  }
}

// The words of all a searcher's segments, which lie in a few word lists.
class Vocabulary {
 public:
  Vocabulary(const Segments& segments, std::vector<ListedSegments> lists);

  const Segments& segments() const { return segments_; }
  const std::deque<WordList>& lists() const { return lists_; }

  // A word's id counts through the lists up to the first that has it. The lowest bit says that a later one has it too.
  uint32_t idOf(SameWord word) const { return (firstIds_[word[0].list] + word[0].ordinal) * 2 + (word.size() > 1); }
  // The first list that has the word, and its ordinal there.
  std::pair<uint32_t, uint32_t> locate(uint32_t id) const;
  std::string_view textOf(uint32_t id) const;

  void prefetchPlaces(uint32_t id) const {
    const auto [list, ordinal] = locate(id);
    prefetch(lists_[list].placementsNear(ordinal).data());
  }

  // Calls `visit(position of a segment, ordinal there)` for each segment that has the word.
  template <typename Visit>
  void forEachPlace(uint32_t id, Visit visit) const {
    const auto visitAll = [&](uint32_t position, uint32_t ordinal) { return visit(position, ordinal), false; };
    const auto [first, ordinal] = locate(id);
    lists_[first].anyPlace(ordinal, visitAll);
    for (size_t later = first + 1; id % 2 == 1 && later < lists_.size(); later++) {
      if (const auto there = lists_[later].words().find(lists_[first].words()[ordinal]))
        lists_[later].anyPlace(*there, visitAll);
    }
  }

  // The same, until `visit` returns true.
  template <typename Visit>
  bool anyPlace(SameWord word, Visit visit) const {
    return std::ranges::any_of(word,
                               [&](const ReachedWord& in) { return lists_[in.list].anyPlace(in.ordinal, visit); });
  }

  WordStatistics statisticsOf(SameWord word) const;
  uint32_t countHolders(SameWord word, const Masks& masks, const std::optional<FieldSet>& fields) const;

 private:
  const Segments& segments_;
  std::deque<WordList> lists_;
  std::vector<uint32_t> firstIds_{0};
};

}  // namespace numen
