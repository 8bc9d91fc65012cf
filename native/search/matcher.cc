#include "search/matcher.h"

#include <numeric>

#include "search/cells.h"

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

uint32_t allowedIn(const SegmentScope& scope, size_t block) {
  if (!scope.mask.empty()) return scope.mask[block];
  return ~0u >> (std::max<size_t>((block + 1) * kBlock, scope.segment.documentCount()) - scope.segment.documentCount());
}

// `marks` must be as long as the largest segment's, since a file may name any document. Only `blocks` are sure to be
// set.
template <typename IsSearched>
void markDocuments(Postings postings, IsSearched isSearched, std::span<const uint16_t> blocks, size_t allBlocks,
                   uint32_t* marks) {
  while (postings.next()) {
    if (!isSearched(postings.field)) continue;
    const auto markBlock = [&](size_t block) { marks[block] |= loadUnaligned<uint32_t>(postings.data + block * 4); };
    if (!postings.dense) {
      postings.forEachDocument([=](uint32_t document) { marks[document / kBlock] |= 1u << document % kBlock; });
    } else if (blocks.size() == allBlocks) {
      for (size_t block = 0; block < allBlocks; block++) markBlock(block);
    } else {
      for (const size_t block : blocks) markBlock(block);
    }
  }
}

void listEveryBlock(const SegmentScope& scope, Growing<uint16_t>& blocks) {
  blocks.clear();
  blocks.setEnd(blocks.reserve(scope.segment.blocks()) + scope.segment.blocks());
  std::iota(blocks.begin(), blocks.end(), uint16_t{0});
}

}  // namespace

template <typename Visit>
bool Matcher::forEachSure(const Condition& condition, Visit visit) const {
  const auto isSure = [&](const Condition& part) { return forEachSure(part, visit); };
  if (condition.kind == Condition::kAny) return std::ranges::all_of(condition.parts, isSure);
  if (condition.kind == Condition::kAll) return !condition.parts.empty() && isSure(condition.parts[0]);
  if (condition.kind != Condition::kNot) visit(condition);
  return condition.kind != Condition::kNot;
}

uint32_t Matcher::rarestOf(const Phrase& phrase) const {
  return std::ranges::min(phrase, {}, [&](uint32_t term) { return search_.placed[term].documents; });
}

const std::vector<NamedDocument>& Matcher::namedBy(const Condition& condition) {
  const auto [entry, isNew] = named_.try_emplace(&condition);
  if (isNew) entry->second = NameFinder(search_.scope, search_.scope.mask).candidates(condition.names);
  return entry->second;
}

void Matcher::chooseBlocks(const Condition& condition) {
  const SegmentScope& scope = search_.scope;
  const size_t count = scope.segment.blocks();
  size_t postings = 0;
  const auto addPostings = [&](const Condition& part) {
    postings += part.kind == Condition::kName ? namedBy(part).size() : search_.placed[rarestOf(part.phrase)].documents;
  };
  if (!forEachSure(condition, addPostings) || postings > count / 2) return listEveryBlock(scope, blocks_);
  blocks_.clear();
  if (postings == 0) return;
  uint64_t filled[kSegmentCapacity / kBlock / 64] = {};
  const auto fill = [&](uint32_t document) { filled[document / kBlock / 64] |= 1ull << document / kBlock % 64; };
  forEachSure(condition, [&](const Condition& part) {
    if (part.kind == Condition::kName) {
      for (const NamedDocument& named : namedBy(part)) fill(named.document);
      return;
    }
    forEachOrdinal(scope.segment, search_.placed[rarestOf(part.phrase)], [&](uint32_t ordinal) {
      for (Postings group = scope.segment.wordPostings(ordinal); group.next();) group.forEachDocument(fill);
    });
  });
  forEachBit(reinterpret_cast<const uint8_t*>(filled), blockCount(static_cast<uint32_t>(count)), [&](uint32_t block) {
    if (block < count) blocks_.push(static_cast<uint16_t>(block));
  });
}

template <typename Visit>
void Matcher::forEachDocument(const Bitmap& bits, Visit visit) const {
  forEachBit(bits, [&](uint32_t place) { visit(blocks_[place / kBlock] * kBlock + place % kBlock); });
}

Candidates Matcher::candidatesInBlocks(const Condition& condition) {
  chooseBlocks(condition);
  Candidates allowed{Bitmap(blocks_.size()), {}, 0};
  for (size_t at = 0; at < blocks_.size(); at++)
    allowed.count += (allowed.possible[at] = allowedIn(search_.scope, blocks_[at])) != 0;
  return allowed.count > 0 ? narrow(condition, allowed) : Candidates();
}

Candidates Matcher::candidates(const Condition& condition) {
  Candidates found = candidatesInBlocks(condition);
  for (Bitmap* bits : {&found.possible, &found.doubtful}) {
    if (bits->empty() || blocks_.size() == search_.scope.segment.blocks()) continue;
    Bitmap whole(search_.scope.segment.blocks());
    for (size_t at = 0; at < blocks_.size(); at++) whole[blocks_[at]] = (*bits)[at];
    *bits = std::move(whole);
  }
  return found;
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
  Candidates found = candidatesInBlocks(condition);
  subtract(found.possible, found.doubtful);
  bool isMet = !found.possible.empty();
  forEachDocument(found.doubtful, [&](uint32_t document) {
    isMet = isMet || meets(condition, document, search_.occurrencesIn(document));
  });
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
      return withName(condition, among);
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

Candidates Matcher::withName(const Condition& condition, const Candidates& among) {
  const std::vector<NamedDocument>& named = namedBy(condition);
  Bitmap bits(named.empty() ? 0 : blocks_.size());
  size_t at = 0;
  for (const NamedDocument& item : named) {
    while (at < blocks_.size() && blocks_[at] < item.document / kBlock) at++;
    if (at < blocks_.size() && blocks_[at] == item.document / kBlock) bits[at] |= 1u << item.document % kBlock;
  }
  const size_t count = intersect(bits, among.possible);
  return {bits, bits, count};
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
  bits.resize(blocks_.size());
  uint32_t* const marks = Cells::ofThisThread().marks;
  const size_t count = blocks_.size(), allBlocks = scope.segment.blocks();
  const bool hasAll = count == allBlocks;
  if (hasAll) std::ranges::copy(bits, marks);
  for (size_t at = 0; at < count && !hasAll; at++) marks[blocks_[at]] = bits[at];
  const auto isSearched = [&](uint32_t field) { return scope.fields.has(field) && search_.terms[term].isIn(field); };
  forEachOrdinal(scope.segment, search_.placed[term], [&](uint32_t ordinal) {
    markDocuments(scope.segment.wordPostings(ordinal), isSearched, blocks_.view(), allBlocks, marks);
  });
  if (hasAll) std::copy_n(marks, count, bits.begin());
  for (size_t at = 0; at < count && !hasAll; at++) bits[at] = marks[blocks_[at]];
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
      return std::ranges::binary_search(namedBy(condition), document, {}, &NamedDocument::document) &&
             names_.score(search_.scope, condition.names, document) > 0;
    case Condition::kPhrase:
      break;
  }
  for (uint32_t next = lastOccurrences_[condition.phrase.back()]; next != 0; next = earlierOccurrences_[next - 1]) {
    if (condition.phrase.size() == 1 || similarityBefore(found, next - 1, condition.phrase) > 0) return true;
  }
  return false;
}

Bitmap matchSegment(const SegmentScope& scope, const PaperQuery& query) {
  Growing<uint16_t> blocks;
  listEveryBlock(scope, blocks);
  Bitmap matches(kSegmentCapacity / kBlock);
  const auto isSearched = [&](uint32_t field) { return scope.fields.has(field); };
  for (const WeightedFeature& entry : query)
    markDocuments(scope.segment.featurePostings(entry.feature), isSearched, blocks.view(), blocks.size(),
                  matches.data());
  matches.resize(blocks.size());
  for (size_t block = 0; block < matches.size(); block++) matches[block] &= allowedIn(scope, block);
  return matches;
}

}  // namespace numen
