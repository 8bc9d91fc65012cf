#include "search/completions.h"

#include <unordered_map>

namespace numen {
namespace {

// A word in one segment. `previous` is one more than the position of its last place before this one, or 0.
struct WordPlace {
  uint32_t segment, ordinal, previous;
};

struct Completion {
  ListedWord listed;
  uint32_t lastPlace = 0;
  // Until the masks are applied, its number of documents is only a bound.
  bool isExact = true;
};

bool isRarer(const Completion& a, const Completion& b) {
  if (a.listed.documents != b.listed.documents) return a.listed.documents < b.listed.documents;
  return a.listed.word > b.listed.word;
}

}  // namespace

std::vector<ListedWord> commonestCompletions(std::span<const std::shared_ptr<SegmentReader>> segments,
                                             std::span<const Bitmap> masks, std::string_view prefix, size_t limit) {
  std::vector<Completion> completions;
  std::vector<WordPlace> places;
  std::unordered_map<std::string_view, size_t> positions;
  for (uint32_t position = 0; position < segments.size(); position++) {
    const SegmentReader& segment = *segments[position];
    for (const uint32_t ordinal : Lexicon(segment).completions(prefix)) {
      const auto [known, isNew] = positions.try_emplace(segment.word(ordinal), completions.size());
      if (isNew) completions.push_back({{known->first, 0}});
      Completion& completion = completions[known->second];
      places.push_back({position, ordinal, completion.lastPlace});
      completion.lastPlace = static_cast<uint32_t>(places.size());
      completion.listed.documents += segment.statisticsOf(ordinal).documents;
      completion.isExact &= masks[position].empty();
    }
  }

  std::vector<ListedWord> commonest;
  std::ranges::make_heap(completions, isRarer);
  while (commonest.size() < limit && !completions.empty() && completions.front().listed.documents > 0) {
    std::ranges::pop_heap(completions, isRarer);
    Completion& best = completions.back();
    if (std::exchange(best.isExact, true)) {
      commonest.push_back(best.listed);
      completions.pop_back();
      continue;
    }
    best.listed.documents = 0;
    for (uint32_t next = best.lastPlace; next != 0; next = places[next - 1].previous) {
      const WordPlace& place = places[next - 1];
      best.listed.documents +=
          Lexicon(*segments[place.segment]).countDocuments(place.ordinal, masks[place.segment], {});
    }
    std::ranges::push_heap(completions, isRarer);
  }
  return commonest;
}

}  // namespace numen
