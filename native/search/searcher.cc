#include "search/searcher.h"

#include "search/lexicon.h"
#include "search/matcher.h"
#include "search/rankers.h"

namespace numen {

void Searcher::expand(std::string_view word, uint32_t reach, std::vector<uint32_t>& records) const {
  const KeyedWord query(profile_, word);
  const size_t start = records.size();
  records.resize(start + 2);
  bool live = false;
  for (uint32_t position = 0; position < segments_.size(); position++) {
    const Lexicon lexicon(*segments_[position]);
    lexicon.forEachMatch(query, reach, [&](uint32_t ordinal, const Overlap& overlap) {
      const auto [documents, occurrences] = segments_[position]->statisticsOf(ordinal);
      records.insert(records.end(),
                     {position, ordinal, overlap.shared, overlap.anchors, overlap.length, documents, occurrences});
      const bool isWhole = (overlap.anchors & Anchor::kStart) && overlap.shared == query.length() &&
                           ((overlap.anchors & Anchor::kEnd) || (reach & Reach::kCompletions));
      if (isWhole && !live) live = lexicon.countDocuments(ordinal, live_[position]) > 0;
    });
  }
  records[start] = live;
  records[start + 1] = static_cast<uint32_t>(records.size() - start - 2);
}

std::vector<ListedWord> Searcher::listWords(std::string_view word, uint32_t nearness, const Masks& masks) const {
  const KeyedWord query(profile_, word);
  std::vector<ListedWord> words;
  for (uint32_t position = 0; position < segments_.size(); position++) {
    const Lexicon lexicon(*segments_[position]);
    for (const uint32_t ordinal : lexicon.near(query, nearness)) {
      const uint32_t documents = lexicon.countDocuments(ordinal, maskOf(position, masks));
      if (documents > 0) words.push_back({segments_[position]->word(ordinal), documents});
    }
  }
  return words;
}

std::vector<std::string_view> Searcher::wordsAt(size_t address, std::span<const uint8_t> fields) const {
  const SegmentReader& segment = *segments_.at(address / kSegmentCapacity);
  const Units units = segment.tokensOf(address % kSegmentCapacity);
  std::vector<std::string_view> words;
  bool wanted = false;
  for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
    const uint32_t token = readToken(at, end);
    if (token < kMaxFields) wanted = std::find(fields.begin(), fields.end(), token) != fields.end();
    if (wanted && token >= kFirstWord) words.push_back(segment.wordOfToken(token));
  }
  return words;
}

std::vector<Hit> Searcher::rank(const Ranking& ranking, const Masks& masks) const {
  TopHits top(ranking.limit);
  for (uint32_t position = 0; position < segments_.size() && ranking.limit > 0; position++) {
    const SegmentScope scope = scopeOf(position, masks, ranking.fields);
    std::visit([&](const auto& query) { rankSegment(scope, query, top); }, ranking.query);
  }
  return std::move(top).ranked();
}

Masks Searcher::match(const Matching& matching, const Masks& masks) const {
  Masks matches;
  for (uint32_t position = 0; position < segments_.size(); position++) {
    const SegmentScope scope = scopeOf(position, masks, matching.fields);
    matches.push_back(std::visit([&](const auto& what) { return matchSegment(scope, what); }, matching.condition));
  }
  return matches;
}

}  // namespace numen
