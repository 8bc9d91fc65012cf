#include "search/searcher.h"

#include "search/lexicon.h"
#include "search/matcher.h"
#include "search/name_finder.h"
#include "search/rankers.h"

namespace numen {

Searcher::Searcher(Profile profile, Segments segments, Masks live)
    : profile_(std::move(profile)), segments_(std::move(segments)), live_(std::move(live)) {
  for (size_t position = 0; position < segments_.size(); position++) {
    uint32_t liveCount = 0;
    for (const uint32_t bits : live_[position]) liveCount += bits == ~0u ? 32 : std::popcount(bits);
    removedCounts_.push_back(live_[position].empty() ? 0 : segments_[position]->documentCount() - liveCount);
  }
}

void Searcher::expand(std::string_view word, uint32_t reach, const std::optional<FieldSet>& fields, SegmentRange range,
                      std::vector<ReachedWord>& reached) const {
  const KeyedWord query(profile_, word);
  const size_t start = reached.size();
  for (uint32_t position = range.first; position < std::min<size_t>(range.end, segments_.size()); position++) {
    const Lexicon lexicon(*segments_[position]);
    lexicon.forEachMatch(
        query, reach == Reach::kRuns ? Reach::kExact : reach,
        [&](uint32_t ordinal, const Overlap& overlap) { reached.push_back({position, ordinal, overlap}); });
    if (reach != Reach::kRuns) continue;
    const WordRun run = lexicon.longerWords(word, live_[position], fields);
    if (run.words == 0) continue;
    reached.push_back({position,
                       run.first,
                       {query.length(), Anchor::kStart, 0},
                       run.documents,
                       run.occurrences,
                       run.holders,
                       run.words});
  }
  addStatistics(std::span(reached).subspan(start), reach, fields);
}

// A word's statistics are two cache misses away, one after the other. Those of the next words are fetched meanwhile.
void Searcher::addStatistics(std::span<ReachedWord> words, uint32_t reach,
                             const std::optional<FieldSet>& fields) const {
  constexpr size_t kAhead = 12;
  for (size_t at = 0; at < words.size() + 2 * kAhead; at++) {
    if (at < words.size()) segments_[words[at].segment]->prefetchPostingOffset(words[at].ordinal);
    if (const size_t next = at - kAhead; at >= kAhead && next < words.size())
      segments_[words[next].segment]->prefetchPostings(words[next].ordinal);
    if (at < 2 * kAhead) continue;
    ReachedWord& word = words[at - 2 * kAhead];
    if (word.isRun()) continue;
    const SegmentReader& segment = *segments_[word.segment];
    const auto [documents, occurrences] = segment.statisticsOf(word.ordinal);
    // Most words begin with a very common one, whose live documents would take long to count.
    const uint32_t most = reach == Reach::kBeginnings ? 1 : documents;
    const bool hasEnough = !fields && documents - most >= removedCounts_[word.segment];
    word.documents = documents;
    word.occurrences = occurrences;
    word.holders = hasEnough ? most : std::min(most, countHolders(segment, word.ordinal, live_[word.segment], fields));
  }
}

bool Searcher::hasName(std::span<const NameKey> keys, std::span<const FieldWeight> fields) const {
  for (uint32_t position = 0; position < segments_.size(); position++) {
    const SegmentScope scope = scopeOf(position, {}, fields);
    NameFinder names(scope, keys);
    for (const NamedDocument& named : names.candidates()) {
      if (names.scoreOf(named.document) > 0) return true;
    }
  }
  return false;
}

std::vector<ListedWord> Searcher::listWords(std::string_view word, uint32_t nearness, const Masks& masks,
                                            const std::optional<FieldSet>& fields, SegmentRange range) const {
  const KeyedWord query(profile_, word);
  std::vector<ListedWord> words;
  for (uint32_t position = range.first; position < std::min<size_t>(range.end, segments_.size()); position++) {
    const Lexicon lexicon(*segments_[position]);
    for (const uint32_t ordinal : lexicon.near(query, nearness)) {
      const uint32_t documents = countHolders(*segments_[position], ordinal, maskOf(position, masks), fields);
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
    SegmentScope scope = scopeOf(position, masks, ranking.fields);
    if (!ranking.factors.empty()) {
      const Factors& factors = *ranking.factors.at(position);
      if (factors.size() != scope.segment.blocks() * kBlock)
        scope.segment.pages().fail("it holds another number of documents");
      scope.factors = factors.data();
    }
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
