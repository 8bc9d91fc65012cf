#include "search/name_finder.h"

#include "analysis/unicode.h"
#include "search/listed_names.h"

namespace numen {
namespace {

// The bound of a document that must be read to learn anything.
constexpr float kUnknown = std::numeric_limits<float>::infinity();
// Reading this many documents costs as much as a walk through the words, without edits and with them.
constexpr uint32_t kDocumentsPerWalk = 24, kDocumentsPerEditedWalk = 600;
// Reading a document costs as much as this many postings.
constexpr size_t kPostingsPerDocument = 30;
// Beyond this many, candidates are put in order through a table, and not by sorting.
constexpr size_t kMostSorted = 256;

// Leaves each document once, with its highest bound.
void putInOrder(std::vector<NamedDocument>& named, size_t blocks) {
  if (named.size() <= kMostSorted) {
    std::ranges::sort(named, {}, [](const NamedDocument& item) { return std::pair(item.document, -item.bound); });
    named.erase(std::ranges::unique(named, {}, &NamedDocument::document).begin(), named.end());
    return;
  }
  thread_local std::vector<float> highest(kSegmentCapacity);
  Bitmap seen(blocks);
  for (const auto [document, bound] : named) {
    highest[document] = hasBit(seen, document) ? std::max(highest[document], bound) : bound;
    seen[document / 32] |= 1u << document % 32;
  }
  named.clear();
  forEachBit(reinterpret_cast<const uint8_t*>(seen.data()), seen.size(),
             [&](uint32_t document) { named.push_back({document, highest[document]}); });
}

bool isShortField(const SegmentReader& segment, uint32_t field, uint32_t document) {
  const float* scales = segment.scalesOf(field);
  return scales && scales[document] >= static_cast<float>(scaleOf(kMaxNameWords));
}

}  // namespace

NameFinder::NameFinder(const SegmentScope& scope, std::span<const NameKey> keys) : scope_(scope), keys_(keys) {
  for (const NameKey& key : keys) typed_.push_back(Letters::ofKey(key));
  for (const auto [field, weight] : scope.fields) weights_[field] = weight;
}

std::vector<NamedDocument> NameFinder::candidates(double least) {
  for (size_t at = 0; at < keys_.size(); at++) addCandidates(keys_[at], typed_[at], least);
  std::vector<NamedDocument> named = std::exchange(candidates_, {});
  putInOrder(named, scope_.segment.blocks());
  for (NamedDocument& item : named) {
    if (item.bound == kUnknown) item.bound = scoreOf(item.document);
  }
  std::erase_if(named, [&](const NamedDocument& item) { return item.bound == 0 || item.bound < least; });
  return named;
}

// Calls `visit(document, weight of the field)`.
template <typename Visit>
void NameFinder::forEachName(uint32_t firstWord, Visit visit) const {
  const SegmentReader& segment = scope_.segment;
  const CountCode code = scope_.countCode;
  for (Postings postings = segment.wordPostings(firstWord); postings.next();) {
    const double weight = weights_[postings.field];
    if (weight == 0 || !code.mayStartName(postings.count)) continue;
    // Where the postings do not mark names, a short field stands for one.
    const float* scales = code.marksNames ? nullptr : segment.scalesOf(postings.field);
    const float least = scales ? static_cast<float>(scaleOf(kMaxNameWords)) : 0;
    postings.forEachDocument([&](uint32_t document) {
      if (isConsidered(document) && !(scales && scales[document] < least)) visit(document, weight);
    });
  }
}

void NameFinder::addCandidates(const NameKey& key, const Letters& typed, double least) {
  if (const auto listed = listedHoldersOf(key, scope_.segment)) {
    for (const uint32_t document : *listed) {
      if (isConsidered(document)) candidates_.push_back({document, kUnknown});
    }
    return;
  }
  const double heaviest = std::ranges::max(weights_);
  const double longest = static_cast<double>(typed.text.size() + key.allowsEdit);
  for (const auto& first : WordWalk::along(scope_.segment, typed.utf8(), {true, key.unfinished > 0, key.allowsEdit})) {
    const uint32_t length = countPoints(scope_.segment.word(first.ordinal));
    if (first.rest.empty() && length > longest) {
      // The key ends within the first word, so it covers no more of the name than it does of that word.
      const double worth =
          key.unfinished * std::max(key.respacedShare, 1.0) * (1 + key.coverageShare * longest / length);
      if (worth * heaviest * kMargin < least) continue;
      forEachName(first.ordinal, [&](uint32_t document, double weight) {
        candidates_.push_back({document, static_cast<float>(worth * weight * kMargin)});
      });
      continue;
    }
    const std::optional<Bitmap> next = holdersOfNext(key, first);
    if (next && next->empty()) continue;
    forEachName(first.ordinal, [&](uint32_t document, double) {
      if (!next || hasBit(*next, document)) candidates_.push_back({document, kUnknown});
    });
  }
}

// The documents with a word that could follow a common first word, if finding them is the quicker way. Empty for none.
std::optional<Bitmap> NameFinder::holdersOfNext(const NameKey& key, const WordWalk::Found& first) const {
  const SegmentReader& segment = scope_.segment;
  size_t documents = 0;
  for (Postings postings = segment.wordPostings(first.ordinal); postings.next();) {
    if (weights_[postings.field] > 0 && scope_.countCode.mayStartName(postings.count)) documents += postings.size;
  }
  const std::string_view rest = std::string_view(first.rest).substr(first.rest.starts_with(' '));
  const bool mayEdit = key.allowsEdit && !first.isEdited;
  if (rest.empty() || documents < (mayEdit ? kDocumentsPerEditedWalk : kDocumentsPerWalk)) return {};
  // A walk counts the letters that an edit needs from the start of its own text.
  if (mayEdit && (countPoints(rest) <= kLeastEdited || first.rest.starts_with(' '))) return {};
  const bool mayEndWithin =
      key.unfinished > 0 && (key.allowsEdit || key.respacedShare > 0 || key.text.find(' ') != key.text.npos);
  const auto words = WordWalk::along(segment, rest, {true, mayEndWithin, mayEdit});
  if (words.size() > documents) return {};
  size_t postingCount = 0;
  for (const auto& word : words) postingCount += segment.statisticsOf(word.ordinal).documents;
  if (postingCount > documents * kPostingsPerDocument) return {};
  Bitmap holders(words.empty() ? 0 : segment.blocks());
  for (const auto& word : words) {
    for (Postings postings = segment.wordPostings(word.ordinal); postings.next();) {
      postings.forEachDocument([&](uint32_t document) {
        if (document < segment.documentCount()) holders[document / 32] |= 1u << document % 32;
      });
    }
  }
  return holders;
}

float NameFinder::scoreOf(uint32_t document) {
  const Units units = scope_.segment.tokensOf(document);
  double best = 0, weight = 0;
  uint32_t words[kMaxNameWords];
  size_t count = 0;
  uint32_t field = 0, position = 0;
  const auto endText = [&] {
    if (weight > 0 && count > 0 && count <= kMaxNameWords) best = std::max(best, worthOf({words, count}) * weight);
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
      weight = token < kMaxFields ? weights_[token] : 0;
      field = token;
      position = 0;
    }
    // A name that the postings could not lead to counts for nothing, whatever else the document holds.
    if (weight > 0 && !scope_.countCode.marksNames &&
        (position >= kLeadWords || !isShortField(scope_.segment, field, document)))
      weight = 0;
  }
  endText();
  return static_cast<float>(best);
}

double NameFinder::worthOf(std::span<const uint32_t> tokens) {
  // Many documents have the same name in a field such as a brand or a country.
  if (std::ranges::equal(tokens, lastTokens_)) return lastWorth_;
  name_.clear();
  for (const uint32_t token : tokens) {
    name_.append(scope_.segment.wordOfToken(token));
    // Each further word is a cache miss.
    bool mayMatch = false;
    for (size_t at = 0; at < keys_.size(); at++) mayMatch |= mayStartMatch(keys_[at], typed_[at], name_);
    if (!mayMatch) return 0;
  }
  lastTokens_.assign(tokens.begin(), tokens.end());
  lastWorth_ = 0;
  for (size_t at = 0; at < keys_.size(); at++)
    lastWorth_ = std::max(lastWorth_, nameWorth(keys_[at], typed_[at], name_));
  return lastWorth_;
}

}  // namespace numen
