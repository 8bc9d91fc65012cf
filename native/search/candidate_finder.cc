#include "search/candidate_finder.h"

#include "search/top_hits.h"

namespace numen {
namespace {

// Scoring a document costs about as much as adding this many postings, or as looking through this many.
constexpr size_t kAdditionsPerDocument = 60, kLooksPerDocument = 300;
// Beyond this share of the documents, a term's postings are mostly bitmaps, which are quick to look into.
constexpr size_t kDocumentsPerLook = 6;
// What it costs to open the postings of a word.
constexpr size_t kLooksPerWord = 30;
// For each document that is wanted: how much of a group a seed reads. The larger groups are those of low counts, where
// the best documents seldom are.
constexpr size_t kLikelyPerGroup = 8;
// For each document that is wanted: so many names set a threshold with no help from the words.
constexpr size_t kLikelyNames = 2;
constexpr float kUnbounded = std::numeric_limits<float>::infinity();

size_t looksFor(const PlacedTerm& term, uint32_t documentCount) {
  const size_t words = term.words.size() + (term.completesEverywhere ? 0 : term.end - term.first);
  return std::min<size_t>(term.documents, documentCount / kDocumentsPerLook) + words * kLooksPerWord;
}

}  // namespace

void CandidateFinder::start(const SegmentScope& scope) {
  fields_.clear();
  open_.clear();
  reach_ = 0;
  std::pair<float, size_t> longest;
  for (const auto [field, weight] : scope.fields) {
    const ScaleLevels* scales = scope.segment.levelsOf(field);
    if (!scales) continue;
    longest = std::max(longest, {scales->shortfall, fields_.size()});
    const double reach = weight * scales->greatest;
    fields_.push_back({field, reach, static_cast<float>(reach * kMargin / ScaleLevels::kHighest),
                       scope.fields.lightest / weight, scales->levels.data(),
                       static_cast<uint32_t>(scales->levels.size() - 1)});
    reach_ += reach;
  }
  if (!fields_.empty()) std::swap(fields_[longest.second], fields_.back());
}

inline CandidateFinder::Open CandidateFinder::open(const SegmentScope& scope, uint32_t document, float byWords,
                                                   float byName) const {
  float reach = 0;
  for (const FieldHere& field : fields_) reach += field.perLevel * field.levels[document];
  return {static_cast<uint16_t>(document), byWords, reach, byName, scope.factorOf(document)};
}

// Scoring a few documents costs less than bounding them. If the mask has so few, this leaves them in `documents_`.
bool CandidateFinder::listFew(const SegmentSearch& search, const Bitmap& mask) {
  size_t postings = 0;
  for (const Reading& reading : std::span(order_.readings).first(order_.essential))
    postings += search.placed[reading.term].documents;
  const size_t most = postings / kAdditionsPerDocument + 2;
  documents_.clear();
  for (size_t block = 0; block < mask.size() && documents_.size() <= most; block++) {
    for (uint32_t word = mask[block]; word != 0; word &= word - 1) {
      const size_t document = block * kBlock + std::countr_zero(word);
      if (document < search.scope.segment.documentCount()) documents_.push(static_cast<uint16_t>(document));
    }
  }
  return !mask.empty() && documents_.size() <= most;
}

// The least that could reach the page, whether it is the greater or the lesser of a document's two scores.
double CandidateFinder::leastNameScore(const SegmentSearch& search, double threshold) const {
  double byWords = 0;
  for (const Reading& reading : order_.readings) byWords += reading.most() * reach_ * kMargin;
  threshold /= search.scope.greatestFactor() * kMargin;
  return std::min(threshold - byWords / kTieBreakDivisor, (threshold - byWords) * kTieBreakDivisor);
}

void CandidateFinder::findAll(SegmentSearch& search, Matcher& matcher, float threshold, Growing<Candidate>& found) {
  if (!query_.condition) return findUnder(search, search.scope.mask, threshold, found);
  const Candidates allowed = matcher.candidates(*query_.condition);
  if (allowed.possible.empty()) return;
  const size_t first = found.size();
  findUnder(search, allowed.possible, threshold, found);
  for (size_t at = first; at < found.size() && !allowed.doubtful.empty(); at++)
    found[at].isDoubtful = hasBit(allowed.doubtful, found[at].address % kSegmentCapacity);
}

void CandidateFinder::findUnder(const SegmentSearch& search, const Bitmap& mask, float threshold,
                                Growing<Candidate>& found) {
  const SegmentScope& scope = search.scope;
  start(scope);
  if (fields_.empty()) return;
  const double needed = threshold / scope.greatestFactor() / kMargin;
  chooseReadings(search, query_, needed / reach_, {}, order_);
  double unread = 0;
  for (const Reading& reading : std::span(order_.readings).subspan(order_.essential)) unread += reading.most();
  const auto addressOf = [&](uint32_t document) { return static_cast<uint32_t>(scope.addressOf(document)); };
  if (listFew(search, mask)) {
    for (const uint32_t document : documents_)
      found.push({kUnbounded, addressOf(document), kUnbounded, !query_.names.empty(), false});
    return;
  }

  const auto named = NameFinder(scope, mask).candidates(query_.names, leastNameScore(search, threshold));
  if (named.empty() && order_.essential == 0) return;
  ScoreBounds bounds(search, query_.saturation, fields_, reach_, order_);
  for (size_t at = 0; at < order_.readings.size(); at++) wasRead_[order_.readings[at].term] = at < order_.essential;
  const auto noted = bounds.readEssential(needed - unread * reach_, named);
  Open* opened = open_.reserve(named.size() + noted.size());
  const auto withAll = static_cast<float>(unread);
  for (const auto [document, byName] : named) {
    *opened = open(scope, document, bounds.boundOf(document), byName);
    opened += opened->boundWith(withAll) >= threshold;
  }
  for (const uint32_t document : noted) {
    if (!scope.isUnder(mask, document)) continue;
    if (!named.empty() && std::ranges::binary_search(named, document, {}, &NamedDocument::document)) continue;
    const Open item = *opened = open(scope, document, bounds.boundOf(document), 0);
    opened += item.byWordsWith(withAll) * item.factor >= threshold;
  }
  open_.setEnd(opened);
  const auto assumed = static_cast<float>(readDeferred(search, bounds, unread, threshold));
  Candidate* next = found.reserve(open_.size());
  for (const Open& item : open_) {
    *next = {item.boundWith(assumed), addressOf(item.document), item.byWordsWith(assumed) * item.factor,
             item.byName > 0, false};
    next += next->bound >= threshold;
  }
  found.setEnd(next);
}

// A deferred term is read if that is likely to rule out more documents than it costs. Gives what the others may add.
double CandidateFinder::readDeferred(const SegmentSearch& search, ScoreBounds& bounds, double unread, float threshold) {
  double assumed = 0;
  for (size_t at = order_.essential; at < order_.readings.size() && open_.size() > 0; at++) {
    const double own = order_.readings[at].most();
    const auto withAll = static_cast<float>(assumed + unread), withNone = static_cast<float>(assumed);
    unread = std::max(0.0, unread - own);
    size_t kept = 0, hanging = 0;
    for (const Open item : open_) {
      const bool isKept = item.boundWith(withAll) >= threshold;
      open_[kept] = item;
      kept += isKept;
      hanging += isKept & (item.boundWith(withNone) < threshold);
    }
    open_.setEnd(open_.data() + kept);
    const size_t looks = looksFor(search.placed[order_.readings[at].term], search.scope.segment.documentCount());
    if (hanging * kLooksPerDocument < looks) {
      assumed += own;
      continue;
    }
    documents_.clear();
    for (const Open& item : open_) documents_.push(item.document);
    wasRead_[order_.readings[at].term] = true;
    bounds.readDeferred(at, documents_.view());
    for (Open& item : open_) item.byWords = bounds.boundOf(item.document);
  }
  return assumed;
}

size_t CandidateFinder::findLikely(const SegmentSearch& search, std::span<const uint8_t> terms, size_t count,
                                   Growing<Candidate>& found) {
  const SegmentScope& scope = search.scope;
  start(scope);
  if (fields_.empty()) return 0;
  const auto add = [&](uint64_t document, float bound, bool isNamed) {
    found.push({bound, static_cast<uint32_t>(scope.addressOf(0) + document), kUnbounded, isNamed, false});
  };
  TopHits named(count * kLikelyNames);
  const bool knowsNamed = NameFinder(scope, scope.mask).offerListed(query_.names, named) && !named.isFull();
  for (const auto [document, bound] : named.unordered()) add(document, bound, true);
  if (named.isFull()) return SIZE_MAX / 2;
  chooseReadings(search, query_, 0, terms, order_);
  if (listFew(search, scope.mask)) return named.size();
  ScoreBounds bounds(search, query_.saturation, fields_, reach_, order_);
  const size_t before = found.size();
  for (const uint32_t document : bounds.readEssential(0, {}, static_cast<uint32_t>(count * kLikelyPerGroup))) {
    if (scope.isUnder(scope.mask, document))
      add(document, bounds.boundOf(document) * scope.factorOf(document), !knowsNamed || named.size() > 0);
  }
  return found.size() - before + named.size();
}

}  // namespace numen
