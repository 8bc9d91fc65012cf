#include "search/name_scorer.h"

namespace numen {
namespace {

bool isShortField(const SegmentReader& segment, uint32_t field, uint32_t document) {
  const float* scales = segment.scalesOf(field);
  return scales && scales[document] >= static_cast<float>(scaleOf(kMaxNameWords));
}

}  // namespace

float NameScorer::score(const SegmentScope& scope, std::span<const SoughtName> names, uint32_t document) {
  const Units units = scope.segment.tokensOf(document);
  double best = 0, weight = 0;
  uint32_t words[kMaxNameWords];
  size_t count = 0;
  uint32_t field = 0, position = 0;
  const auto endText = [&] {
    if (weight > 0 && count > 0 && count <= kMaxNameWords)
      best = std::max(best, worthOf(scope.segment, names, field, {words, count}) * weight);
    count = 0;
  };
  for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
    const uint32_t token = readToken(at, end);
    position++;
    if (token >= kFirstWord) {
      if (count < kMaxNameWords) words[count] = token;
      count++;
      continue;
    }
    endText();
    if (token != kItemBreak) {
      weight = token < kMaxFields ? scope.fields.weightOf(token) : 0;
      field = token;
      position = 0;
    }
    // A name that the postings could not lead to counts for nothing, whatever else the document holds.
    if (weight > 0 && !scope.countCode.marksNames &&
        (position >= kLeadWords || !isShortField(scope.segment, field, document)))
      weight = 0;
  }
  endText();
  return static_cast<float>(best);
}

double NameScorer::worthOf(const SegmentReader& segment, std::span<const SoughtName> names, uint32_t field,
                           std::span<const uint32_t> tokens) {
  name_.clear();
  for (const uint32_t token : tokens) {
    name_.append(segment.wordOfToken(token));
    // Each further word is a cache miss.
    if (std::ranges::none_of(names, [&](const SoughtName& name) { return mayStartMatch(name.key, name.typed, name_); }))
      return 0;
  }
  double best = 0;
  for (const SoughtName& name : names) {
    if (name.isIn(field)) best = std::max(best, nameWorth(name.key, name.typed, name_));
  }
  return best;
}

}  // namespace numen
