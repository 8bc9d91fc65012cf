#include "words/completions.h"

namespace numen {
namespace {

struct Completion {
  SameWord word;
  uint32_t documents;
  // Until then, its number of documents is only a bound.
  bool isCounted = false;
};

bool isRarer(const Completion& a, const Completion& b) {
  return a.documents != b.documents ? a.documents < b.documents : a.word[0].text > b.word[0].text;
}

}  // namespace

std::vector<ListedWord> commonestCompletions(const Vocabulary& vocabulary, const Masks& masks, const Masks& live,
                                             std::string_view prefix, size_t limit) {
  std::vector<ReachedWord> reached;
  for (uint32_t list = 0; list < vocabulary.lists().size(); list++) {
    const SortedWords& words = vocabulary.lists()[list].words();
    for (auto [ordinal, end] = words.starting(prefix); ordinal < end; ordinal++)
      reached.push_back({words[ordinal], list, ordinal, 0, 0});
  }
  std::vector<Completion> heap;
  if (vocabulary.lists().size() > 1) gatherRepeats(reached);
  forEachWord(reached, vocabulary.lists().size() > 1,
              [&](SameWord word) { heap.push_back({word, vocabulary.statisticsOf(word).documents}); });
  std::ranges::make_heap(heap, isRarer);
  const auto isWrittenThere = [&](uint32_t position, uint32_t ordinal) {
    return isWritten(*vocabulary.segments()[position], ordinal, live[position]);
  };
  std::vector<ListedWord> commonest;
  while (commonest.size() < limit && !heap.empty() && heap.front().documents > 0) {
    std::ranges::pop_heap(heap, isRarer);
    Completion& best = heap.back();
    if (std::exchange(best.isCounted, true)) {
      if (vocabulary.anyPlace(best.word, isWrittenThere)) commonest.push_back({best.word[0].text, best.documents});
      heap.pop_back();
    } else {
      best.documents = vocabulary.countHolders(best.word, masks, {});
      std::ranges::push_heap(heap, isRarer);
    }
  }
  return commonest;
}

}  // namespace numen
