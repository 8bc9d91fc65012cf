#include "search/name_finder.h"

#include "analysis/unicode.h"
#include "search/name_scorer.h"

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

// The most that a name of at least this many code points can earn in a field of weight 1.
double mostWorth(const SoughtName& name, size_t length) {
  const NameKey& key = name.key;
  const size_t covered = name.typed.text.size() + key.allowsEdit;
  const double part = std::max(key.start, key.unfinished) * std::max(key.respacedShare, 1.0);
  if (length > covered) return part * (1 + key.coverageShare * covered / length) * kMargin;
  return std::max({part, key.whole, key.respacedWhole}) * (1 + key.coverageShare) * kMargin;
}

}  // namespace

std::vector<NamedDocument> NameFinder::candidates(std::span<const SoughtName> names, double least, bool onlyListed) {
  for (const SoughtName& name : names) {
    if (mostWorth(name, 0) * scope_.fields.heaviest < least) continue;
    const size_t before = candidates_.size();
    const double unlisted = addListed(name, least);
    hasMissed_ |= unlisted > 0 && onlyListed;
    if (unlisted == 0 || unlisted < least || onlyListed) continue;
    candidates_.resize(before);
    addByFirstWord(name, least);
  }
  if (candidates_.empty()) return {};
  putInOrder(candidates_, scope_.segment.blocks());
  NameScorer scorer;
  for (NamedDocument& item : candidates_) {
    if (item.bound == kUnknown) item.bound = static_cast<float>(scorer.score(scope_, names, item.document) * kMargin);
  }
  std::erase_if(candidates_, [&](const NamedDocument& item) { return item.bound == 0 || item.bound < least; });
  return std::move(candidates_);
}

double NameFinder::addListed(const SoughtName& name, double least) {
  const SegmentReader& segment = scope_.segment;
  if (segment.isFormat1()) return kUnknown;
  const auto starts = segment.items<uint32_t>(Section::kNameStarts, 0, segment.countOf(Section::kNameStarts));
  std::vector<NameRange> ranges;
  findListedNames(name, starts, ranges);
  // Format 2 has none, so there a name may be of any length, in any field.
  const bool hasShapes = segment.sizeOf(Section::kNameShapes) > 0;
  const uint32_t shortest = std::min(name.length - name.key.allowsEdit, 255u);
  double unlisted = 0;
  for (const auto [first, end] : ranges) {
    if (!hasShapes && end - first > kMostListedNames) return kUnknown;
    const auto documents = segment.items<uint16_t>(Section::kNameDocuments, first, end);
    const auto shapes = hasShapes ? segment.items<uint16_t>(Section::kNameShapes, first, end) : Units();
    for (uint32_t at = 0; at < documents.size(); at++) {
      const uint32_t length = hasShapes ? shapes[at] & 255 : shortest;
      // The names of a start go by length, so those that were left out are no shorter than the last.
      if (at >= kMostListedNames && starts[first + at] == starts[first + at - kMostListedNames])
        unlisted = std::max(unlisted, mostWorth(name, length) * scope_.fields.heaviest);
      if (length < shortest || !scope_.isUnder(mask_, documents[at])) continue;
      const double bound = hasShapes ? mostWorth(name, length) * scope_.fields.weightOf(shapes[at] >> 8) : kUnknown;
      if (bound > 0 && bound >= least) candidates_.push_back({documents[at], static_cast<float>(bound)});
    }
  }
  return unlisted;
}

// Calls `visit(document, weight of the field)`.
template <typename Visit>
void NameFinder::forEachName(uint32_t firstWord, Visit visit) const {
  const SegmentReader& segment = scope_.segment;
  const CountCode code = scope_.countCode;
  for (Postings postings = segment.wordPostings(firstWord); postings.next();) {
    const double weight = scope_.fields.weightOf(postings.field);
    if (weight == 0 || !code.mayStartName(postings.count)) continue;
    // Where the postings do not mark names, a short field stands for one.
    const float* scales = code.marksNames ? nullptr : segment.scalesOf(postings.field);
    const float least = scales ? static_cast<float>(scaleOf(kMaxNameWords)) : 0;
    postings.forEachDocument([&](uint32_t document) {
      if (scope_.isUnder(mask_, document) && !(scales && scales[document] < least)) visit(document, weight);
    });
  }
}

void NameFinder::addByFirstWord(const SoughtName& name, double least) {
  const NameKey& key = name.key;
  const SortedWords& words = scope_.segment.words();
  for (const auto& first : WordWalk::along(words, name.typed.utf8(), {true, key.unfinished > 0, key.allowsEdit})) {
    const uint32_t length = countPoints(words[first.ordinal]);
    if (first.rest.empty() && length > name.typed.text.size() + key.allowsEdit) {
      // The key ends within the first word, so it covers no more of the name than it does of that word.
      const double worth = mostWorth(name, length);
      if (worth * scope_.fields.heaviest < least) continue;
      forEachName(first.ordinal, [&](uint32_t document, double weight) {
        candidates_.push_back({document, static_cast<float>(worth * weight)});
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
    if (scope_.fields.weightOf(postings.field) > 0 && scope_.countCode.mayStartName(postings.count))
      documents += postings.size;
  }
  const std::string_view rest = std::string_view(first.rest).substr(first.rest.starts_with(' '));
  const bool mayEdit = key.allowsEdit && !first.isEdited;
  if (rest.empty() || documents < (mayEdit ? kDocumentsPerEditedWalk : kDocumentsPerWalk)) return {};
  // A walk counts the letters that an edit needs from the start of its own text.
  if (mayEdit && (countPoints(rest) <= kLeastEdited || first.rest.starts_with(' '))) return {};
  const bool mayEndWithin =
      key.unfinished > 0 && (key.allowsEdit || key.respacedShare > 0 || key.text.find(' ') != key.text.npos);
  const auto words = WordWalk::along(segment.words(), rest, {true, mayEndWithin, mayEdit});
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

}  // namespace numen
