#include "search/searcher.h"

#include "search/matcher.h"
#include "search/name_finder.h"
#include "search/rankers.h"

namespace numen {

Searcher::Searcher(Profile profile, Segments segments, Masks live, std::vector<ListedSegments> lists)
    : profile_(std::move(profile)),
      segments_(std::move(segments)),
      live_(std::move(live)),
      vocabulary_(segments_, std::move(lists)) {
  for (const Bitmap& mask : live_) {
    for (const uint32_t bits : mask) removedCount_ += countBits(~bits);
  }
}

Answer Searcher::lookUp(const Questions& questions, const Masks& masks, Allowance allowance) const {
  Answer answer;
  answer.numbers.reserve(2048);
  answer.text.reserve(2048);
  for (const SoughtName& name : questions.names) answer.numbers.push_back(hasName(name, questions.fields, masks));
  Holding holding{orLive(masks), {}, questions.isEveryField && masks.empty() ? removedCount_ : SIZE_MAX};
  if (!questions.isEveryField) {
    holding.fields.emplace();
    for (const FieldWeight& searched : questions.fields) holding.fields->set(searched.field);
  }
  numen::lookUp(profile_, vocabulary_, questions.probes, holding, allowance, answer);
  return answer;
}

bool Searcher::hasName(const SoughtName& name, const SearchedFields& fields, const Masks& masks) const {
  NameScorer scorer;
  for (uint32_t position = 0; position < segments_.size(); position++) {
    const SegmentScope scope = scopeOf(position, masks, fields);
    for (const NamedDocument& named : NameFinder(scope, scope.mask).candidates({&name, 1})) {
      if (scorer.score(scope, {&name, 1}, named.document) > 0) return true;
    }
  }
  return false;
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
  if (ranking.limit == 0) return {};
  std::vector<SegmentScope> scopes;
  scopes.reserve(segments_.size());
  for (uint32_t position = 0; position < segments_.size(); position++) {
    SegmentScope& scope = scopes.emplace_back(scopeOf(position, masks, ranking.fields));
    scope.preferences = ranking.preferences;
    for (const Preference& preference : scope.preferences) {
      if (preference.masks.at(position).size() != scope.segment.blocks())
        scope.segment.pages().fail("it holds another number of documents");
    }
    if (ranking.factors.empty()) continue;
    scope.factors = ranking.factors.at(position).get();
    if (scope.factors->byDocument.size() != scope.segment.blocks() * kBlock)
      scope.segment.pages().fail("it holds another number of documents");
  }
  TopHits top(ranking.limit);
  top.startAt(ranking.start);
  std::visit([&](const auto& query) { rankAll(scopes, vocabulary_, query, top); }, ranking.query);
  return std::move(top).ranked();
}

Masks Searcher::match(const Matching& matching, const Masks& masks) const {
  Masks matches;
  const auto* text = std::get_if<TextConditions>(&matching.query);
  const PlacedTerms terms(vocabulary_, text ? text->terms : std::span<const Term>());
  for (uint32_t position = 0; position < segments_.size(); position++) {
    SegmentSearch search(scopeOf(position, masks, matching.fields), terms);
    matches.push_back(text ? Matcher(search, Matcher::Wanted::kAll).all(text->conditions.at(0))
                           : matchSegment(search.scope, std::get<PaperQuery>(matching.query)));
  }
  return matches;
}

size_t Searcher::firstMet(const Matching& matching, const Masks& masks) const {
  const auto& [givenTerms, conditions] = std::get<TextConditions>(matching.query);
  const PlacedTerms terms(vocabulary_, givenTerms);
  size_t first = conditions.size();
  for (uint32_t position = 0; position < segments_.size() && first > 0; position++) {
    SegmentSearch search(scopeOf(position, masks, matching.fields), terms);
    Matcher matcher(search, Matcher::Wanted::kFew);
    for (size_t at = 0; at < first; at++) {
      if (matcher.any(conditions[at])) first = at;
    }
  }
  return first;
}

}  // namespace numen
