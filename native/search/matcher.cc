#include "search/matcher.h"

#include "search/name_finder.h"

namespace numen {
namespace {

// Reading a document costs about as much as marking this many postings.
constexpr size_t kMarksPerDocument = 200;

// Tells how many blocks are left with a document, and empties the bitmap if none is.
template <typename Operation>
size_t combine(Bitmap& target, const Bitmap& other, Operation operation) {
  uint32_t filled = 0;
  for (size_t i = 0; i < target.size(); i++) filled += (target[i] = operation(target[i], other[i])) != 0;
  if (filled == 0) target.clear();
  return filled;
}

size_t intersect(Bitmap& target, const Bitmap& other) {
  if (other.empty()) target.clear();
  return combine(target, other, std::bit_and());
}

void subtract(Bitmap& target, const Bitmap& other) {
  if (!other.empty()) combine(target, other, [](uint32_t own, uint32_t taken) { return own & ~taken; });
}

void unite(Bitmap& target, Bitmap&& other) {
  if (target.empty()) target.swap(other);
  if (!other.empty()) combine(target, other, std::bit_or());
}

Bitmap allowedBy(const SegmentScope& scope) {
  if (!scope.mask.empty()) return scope.mask;
  Bitmap all(scope.segment.blocks(), ~0u);
  if (const uint32_t rest = scope.segment.documentCount() % 32) all.back() = (1u << rest) - 1;
  return all;
}

template <typename IsSearched>
void markDocuments(Postings postings, IsSearched isSearched, Bitmap& bits) {
  uint32_t* const words = bits.data();
  const size_t blocks = bits.size();
  while (postings.next()) {
    if (!isSearched(postings.field)) continue;
    if (postings.dense) {
      for (size_t i = 0; i < blocks; i++) words[i] |= loadUnaligned<uint32_t>(postings.data + i * 4);
      continue;
    }
    postings.forEachDocument([=](uint32_t document) {
      if (document / 32 < blocks) words[document / 32] |= 1u << document % 32;
    });
  }
}

}  // namespace

Candidates Matcher::candidates(const Condition& condition) {
  Candidates allowed{allowedBy(search_.scope), {}, search_.scope.segment.documentCount()};
  if (!search_.scope.mask.empty()) allowed.count = intersect(allowed.possible, search_.scope.mask);
  return narrow(condition, allowed);
}

Bitmap Matcher::all(const Condition& condition) {
  Candidates found = candidates(condition);
  forEachBit(found.doubtful, [&](uint32_t document) {
    if (!meets(condition, document, search_.occurrencesIn(document)))
      found.possible[document / 32] ^= 1u << document % 32;
  });
  found.possible.resize(search_.scope.segment.blocks());
  return std::move(found.possible);
}

bool Matcher::any(const Condition& condition) {
  Candidates found = candidates(condition);
  subtract(found.possible, found.doubtful);
  bool isMet = !found.possible.empty();
  forEachBit(found.doubtful,
             [&](uint32_t document) { isMet = isMet || meets(condition, document, search_.occurrencesIn(document)); });
  return isMet;
}

// The result lies among the possible documents, whatever their doubts.
Candidates Matcher::narrow(const Condition& condition, const Candidates& among) {
  if (among.possible.empty()) return {};
  switch (condition.kind) {
    case Condition::kAll:
      return withAll(condition.parts, among);
    case Condition::kAny:
      return withAny(condition.parts, among);
    case Condition::kPhrase:
      return withPhrase(condition.phrase, among);
    case Condition::kName:
      return withName(condition.names, among);
    case Condition::kNot:
      break;
  }
  Candidates barred = withAny(condition.parts, among), left{among.possible, std::move(barred.doubtful), among.count};
  subtract(barred.possible, left.doubtful);
  subtract(left.possible, barred.possible);
  return left;
}

Candidates Matcher::withAll(std::span<const Condition> parts, const Candidates& among) {
  if (parts.empty()) return {among.possible, {}, among.count};
  Candidates left = narrow(parts[0], among);
  for (const Condition& part : parts.subspan(1)) {
    Candidates next = narrow(part, left);
    intersect(left.doubtful, next.possible);
    unite(next.doubtful, std::move(left.doubtful));
    left = std::move(next);
  }
  return left;
}

Candidates Matcher::withAny(std::span<const Condition> parts, const Candidates& among) {
  Candidates found;
  // The single words share one bitmap.
  Bitmap holders;
  for (const Condition& part : parts) {
    if (part.kind == Condition::kPhrase && part.phrase.size() == 1 && isWorthReading(part.phrase[0], among.count)) {
      markHolders(part.phrase[0], holders);
      continue;
    }
    Candidates met = narrow(part, among);
    found.count = std::max(found.count, met.count);
    subtract(met.possible, met.doubtful);
    unite(found.possible, std::move(met.possible));
    unite(found.doubtful, std::move(met.doubtful));
  }
  found.count = std::max(found.count, intersect(holders, among.possible));
  unite(found.possible, std::move(holders));
  subtract(found.doubtful, found.possible);
  unite(found.possible, Bitmap(found.doubtful));
  return found;
}

Candidates Matcher::withPhrase(const Phrase& phrase, const Candidates& among) {
  if (std::ranges::any_of(phrase, [&](uint32_t term) { return search_.placed[term].isAbsent(); })) return {};
  Phrase terms = phrase;
  std::ranges::sort(terms, {}, [&](uint32_t term) { return std::pair(search_.placed[term].documents, term); });
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  Candidates left{among.possible, {}, among.count};
  bool isSettled = phrase.size() == 1;
  for (const uint32_t term : terms) {
    if (left.possible.empty()) break;
    if (!isWorthReading(term, left.count)) {
      isSettled = false;
      continue;
    }
    Bitmap holders;
    markHolders(term, holders);
    left.count = intersect(left.possible, holders);
  }
  if (!isSettled) left.doubtful = left.possible;
  return left;
}

Candidates Matcher::withName(std::span<const SoughtName> names, const Candidates& among) const {
  const auto named = NameFinder(search_.scope, among.possible).candidates(names);
  Bitmap bits(named.empty() ? 0 : among.possible.size());
  for (const NamedDocument& item : named) bits[item.document / 32] |= 1u << item.document % 32;
  return {bits, bits, named.size()};
}

// Whether reading a term's postings is quicker than looking for it in the candidates.
bool Matcher::isWorthReading(uint32_t term, size_t candidates) const {
  const PlacedTerm& placed = search_.placed[term];
  if (placed.completesEverywhere && wanted_ == Wanted::kFew) return false;
  // Beyond this share of the blocks, they no longer tell how many documents there are.
  const bool isDense = candidates * 4 > search_.scope.segment.blocks();
  return isDense || placed.documents <= candidates * kMarksPerDocument;
}

void Matcher::markHolders(uint32_t term, Bitmap& bits) const {
  const SegmentScope& scope = search_.scope;
  if (search_.placed[term].isAbsent()) return;
  bits.resize(scope.segment.blocks());
  const auto isSearched = [&](uint32_t field) { return scope.fields.has(field) && search_.terms[term].isIn(field); };
  forEachOrdinal(scope.segment, search_.placed[term],
                 [&](uint32_t ordinal) { markDocuments(scope.segment.wordPostings(ordinal), isSearched, bits); });
}

bool Matcher::meets(const Condition& condition, uint32_t document, std::span<const Occurrence> found) {
  lastOccurrences_.resize(search_.terms.size());
  earlierOccurrences_.resize(found.size());
  for (uint32_t at = 0; at < found.size(); at++)
    earlierOccurrences_[at] = std::exchange(lastOccurrences_[found[at].term], at + 1);
  const bool isMet = holds(condition, document, found);
  for (const Occurrence& word : found) lastOccurrences_[word.term] = 0;
  return isMet;
}

bool Matcher::holds(const Condition& condition, uint32_t document, std::span<const Occurrence> found) {
  const auto holdsPart = [&](const Condition& part) { return holds(part, document, found); };
  switch (condition.kind) {
    case Condition::kAll:
      return std::ranges::all_of(condition.parts, holdsPart);
    case Condition::kAny:
      return std::ranges::any_of(condition.parts, holdsPart);
    case Condition::kNot:
      return std::ranges::none_of(condition.parts, holdsPart);
    case Condition::kName:
      return names_.score(search_.scope, condition.names, document) > 0;
    case Condition::kPhrase:
      break;
  }
  for (uint32_t next = lastOccurrences_[condition.phrase.back()]; next != 0; next = earlierOccurrences_[next - 1]) {
    if (condition.phrase.size() == 1 || similarityBefore(found, next - 1, condition.phrase) > 0) return true;
  }
  return false;
}

Bitmap matchSegment(const SegmentScope& scope, const PaperQuery& query) {
  Bitmap matches(scope.segment.blocks());
  for (const WeightedFeature& entry : query) {
    markDocuments(
        scope.segment.featurePostings(entry.feature), [&](uint32_t field) { return scope.fields.has(field); }, matches);
  }
  intersect(matches, allowedBy(scope));
  matches.resize(scope.segment.blocks());
  return matches;
}

}  // namespace numen
