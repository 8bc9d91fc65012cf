#include "search/name_finder.h"

#include "analysis/unicode.h"

namespace numen {
namespace {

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

}  // namespace

template <typename Visit>
double NameFinder::forEachListed(const SoughtName& name, double least, Visit visit) const {
  const SegmentReader& segment = scope_.segment;
  const double most = name.mostWorth(0) * scope_.fields.heaviest * kMargin;
  if (most < least) return 0;
  if (!segment.hasNameList()) return most;
  const auto starts = segment.items<uint32_t>(Section::kNameStarts, 0, segment.countOf(Section::kNameStarts));
  thread_local Growing<NameRange> buffer;
  Growing<NameRange>& ranges = buffer;
  ranges.clear();
  findListedNames(name, starts, ranges);
  double unlisted = 0;
  for (const auto [first, end] : ranges) {
    const uint32_t* tails = segment.items<uint32_t>(Section::kNameTails, first, end).data();
    const uint32_t* shapes = segment.items<uint32_t>(Section::kNameShapes, first, end).data();
    const uint16_t* documents = segment.items<uint16_t>(Section::kNameDocuments, first, end).data();
    const auto looksOf = [&, first = first](size_t at) { return std::tie(shapes[at], tails[at], starts[first + at]); };
    for (size_t at = 0; at < end - first; at++) {
      const double worth = name.mostWorth(Outline::of(starts[first + at], tails[at], shapes[at]));
      const uint32_t field = Outline::fieldOf(shapes[at]);
      const double bound = worth * scope_.fields.weightOf(field) * kMargin;
      if (bound == 0 || bound < least || !name.isIn(field)) continue;
      if (at >= kMostListedNames && looksOf(at) == looksOf(at - kMostListedNames)) unlisted = std::max(unlisted, bound);
      if (scope_.isUnder(mask_, documents[at])) visit(documents[at], static_cast<float>(bound));
    }
  }
  return unlisted;
}

std::vector<NamedDocument> NameFinder::candidates(std::span<const SoughtName> names, double least) {
  const auto add = [&](uint32_t document, float bound) { candidates_.push_back({document, bound}); };
  for (const SoughtName& name : names) {
    if (const double unlisted = forEachListed(name, least, add); unlisted > 0) addByFirstWord(name, least, unlisted);
  }
  putInOrder(candidates_, scope_.segment.blocks());
  return std::move(candidates_);
}

bool NameFinder::offerListed(std::span<const SoughtName> names, TopHits& best) const {
  const auto offer = [&](uint32_t document, float bound) { best.offer(document, bound * scope_.factorOf(document)); };
  bool hasAll = true;
  for (const SoughtName& name : names) hasAll &= forEachListed(name, 0, offer) == 0;
  return hasAll;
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

void NameFinder::addByFirstWord(const SoughtName& name, double least, double most) {
  const NameKey& key = name.key;
  const SortedWords& words = scope_.segment.words();
  for (const auto& first : WordWalk::along(words, name.typed.utf8(), {true, key.unfinished > 0, key.allowsEdit})) {
    const uint32_t length = countPoints(words[first.ordinal]);
    // Where the key ends within the first word, it covers no more of the name than it does of that word.
    const bool endsWithin = first.rest.empty() && length > name.typed.text.size() + key.allowsEdit;
    const double worth = name.mostWorth(endsWithin ? length : 0) * kMargin;
    if (worth * scope_.fields.heaviest < least) continue;
    const std::optional<Bitmap> next = endsWithin ? std::nullopt : holdersOfNext(key, first);
    if (next && next->empty()) continue;
    forEachName(first.ordinal, [&](uint32_t document, double weight) {
      const double bound = std::min(worth * weight, most);
      if (bound > 0 && bound >= least && (!next || hasBit(*next, document)))
        candidates_.push_back({document, static_cast<float>(bound)});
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
