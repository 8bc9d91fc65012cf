#include "search/completions.h"

#include <unordered_map>

namespace numen {
namespace {

// At first, each segment offers only this many of its commonest words for each one that is wanted.
constexpr size_t kOffersPerWord = 8;

// The words of one segment that start with the prefix.
struct Completions {
  const SegmentReader& segment;
  const Bitmap& mask;
  const Bitmap& live;
  uint32_t first;
  // How many documents hold each, whatever the mask.
  std::vector<uint32_t> documents;
  // A word that no more documents hold is not offered.
  uint32_t cut = 0;

  std::optional<uint32_t> ordinalOf(std::string_view word) const {
    const uint32_t ordinal = segment.firstWordFrom(word);
    if (ordinal - first >= documents.size() || segment.word(ordinal) != word) return {};
    return ordinal;
  }
};

// It is 0 for a word that no live document has as it was written.
uint32_t countUnderMasks(std::span<const Completions> segments, std::string_view word) {
  uint32_t count = 0;
  bool isOffered = false;
  for (const Completions& found : segments) {
    const auto ordinal = found.ordinalOf(word);
    if (!ordinal) continue;
    count += countHolders(found.segment, *ordinal, found.mask, {});
    isOffered = isOffered || isWritten(found.segment, *ordinal, found.live);
  }
  return isOffered ? count : 0;
}

Completions completionsIn(const SegmentReader& segment, const Bitmap& mask, const Bitmap& live, std::string_view prefix,
                          size_t offers) {
  const auto [first, end] = segment.wordsStarting(prefix);
  Completions found{segment, mask, live, first, {}};
  for (uint32_t ordinal = first; ordinal < end; ordinal++)
    found.documents.push_back(segment.statisticsOf(ordinal).documents);
  if (offers >= found.documents.size()) return found;
  std::vector<uint32_t> highest(offers + 1);
  std::ranges::partial_sort_copy(found.documents, highest, std::greater());
  found.cut = highest.back();
  return found;
}

struct Candidate {
  ListedWord listed;
  // Until then, its number of documents is only a bound.
  bool isCounted = false;
};

bool isRarer(const Candidate& a, const Candidate& b) {
  if (a.listed.documents != b.listed.documents) return a.listed.documents < b.listed.documents;
  return a.listed.word > b.listed.word;
}

// There is no answer if a word that no segment offers could be among them.
std::optional<std::vector<ListedWord>> commonestOffered(std::span<const Completions> segments, size_t limit) {
  uint32_t mostUnoffered = 0;
  for (const Completions& found : segments) mostUnoffered += found.cut;
  std::vector<Candidate> candidates;
  std::unordered_map<std::string_view, size_t> positions;
  for (const Completions& found : segments) {
    for (uint32_t at = 0; at < found.documents.size(); at++) {
      if (found.documents[at] <= found.cut) continue;
      const auto [known, isNew] = positions.try_emplace(found.segment.word(found.first + at), candidates.size());
      if (isNew) candidates.push_back({{known->first, mostUnoffered}});
      candidates[known->second].listed.documents += found.documents[at] - found.cut;
    }
  }

  std::vector<ListedWord> commonest;
  std::ranges::make_heap(candidates, isRarer);
  while (commonest.size() < limit && !candidates.empty() && candidates.front().listed.documents > mostUnoffered) {
    std::ranges::pop_heap(candidates, isRarer);
    Candidate& best = candidates.back();
    if (std::exchange(best.isCounted, true)) {
      commonest.push_back(best.listed);
      candidates.pop_back();
      continue;
    }
    best.listed.documents = countUnderMasks(segments, best.listed.word);
    std::ranges::push_heap(candidates, isRarer);
  }
  if (commonest.size() < limit && mostUnoffered > 0) return {};
  return commonest;
}

}  // namespace

std::vector<ListedWord> commonestCompletions(std::span<const std::shared_ptr<SegmentReader>> segments,
                                             std::span<const Bitmap> masks, std::span<const Bitmap> live,
                                             std::string_view prefix, size_t limit) {
  std::vector<Completions> found;
  for (size_t position = 0; position < segments.size(); position++)
    found.push_back(
        completionsIn(*segments[position], masks[position], live[position], prefix, limit * kOffersPerWord));
  if (auto commonest = commonestOffered(found, limit)) return std::move(*commonest);
  for (Completions& ofSegment : found) ofSegment.cut = 0;
  return *commonestOffered(found, limit);
}

}  // namespace numen
