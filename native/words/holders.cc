#include "words/holders.h"

namespace numen {
namespace {

bool holds(const Bitmap& mask, uint32_t document) {
  return document / kBlock < mask.size() && mask[document / kBlock] >> document % kBlock & 1;
}

// How many of a group's documents the mask lacks. Most masks are of live documents, and lack few.
uint32_t countOutside(const Postings& group, const Bitmap& mask) {
  uint32_t count = 0;
  if (group.dense) {
    for (size_t block = 0; block < mask.size(); block++) {
      if (const uint32_t outside = loadUnaligned<uint32_t>(group.data + block * 4) & ~mask[block])
        count += std::popcount(outside);
    }
  } else if (!mask.empty()) {
    group.forEachDocument([&](uint32_t document) { count += !holds(mask, document); });
  }
  return count;
}

void leaveOut(const Postings& group, Bitmap& mask) {
  if (group.dense) {
    for (size_t block = 0; block < mask.size(); block++)
      mask[block] &= ~loadUnaligned<uint32_t>(group.data + block * 4);
  } else {
    group.forEachDocument([&](uint32_t document) {
      if (document / kBlock < mask.size()) mask[document / kBlock] &= ~(1u << document % kBlock);
    });
  }
}

// Whether a token stream has the word anywhere but among a field's extra words.
bool hasPlace(Units units, uint32_t word) {
  bool isExtra = false;
  for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
    const uint32_t token = readToken(at, end);
    if (token < kFirstWord) isExtra = token == kExtras;
    if (token == word && !isExtra) return true;
  }
  return false;
}

}  // namespace

uint32_t countHolders(const SegmentReader& segment, uint32_t ordinal, const Bitmap& mask,
                      const std::optional<FieldSet>& fields) {
  const uint32_t documents = segment.statisticsOf(ordinal).documents;
  if (mask.empty() && !fields) return documents;
  size_t entries = 0;
  for (Postings postings = segment.wordPostings(ordinal); postings.next();) entries += postings.size;
  // A document stands in the list once for each field that has the word. Then it leaves the mask as it is counted.
  const bool hasRepeats = entries > documents;
  Bitmap uncounted = !hasRepeats ? Bitmap() : mask.empty() ? Bitmap(segment.blocks(), ~0u) : mask;
  uint32_t count = 0;
  for (Postings postings = segment.wordPostings(ordinal); postings.next();) {
    if (fields && !(*fields)[postings.field]) continue;
    count += postings.size - countOutside(postings, hasRepeats ? uncounted : mask);
    if (hasRepeats) leaveOut(postings, uncounted);
  }
  return count;
}

bool hasHolder(const SegmentReader& segment, uint32_t ordinal, const Bitmap& mask,
               const std::optional<FieldSet>& fields) {
  if (mask.empty() && !fields) return true;
  for (Postings postings = segment.wordPostings(ordinal); postings.next();) {
    if ((!fields || (*fields)[postings.field]) && countOutside(postings, mask) < postings.size) return true;
  }
  return false;
}

Bitmap outsidersOf(const SegmentReader& segment, uint32_t ordinal, const std::optional<FieldSet>& fields) {
  Bitmap outsiders(segment.blocks(), ~0u);
  for (Postings postings = segment.wordPostings(ordinal); postings.next();) {
    if (!fields || (*fields)[postings.field]) leaveOut(postings, outsiders);
  }
  return outsiders;
}

bool isWritten(const SegmentReader& segment, uint32_t ordinal, const Bitmap& live) {
  if (segment.isOnlyExtra(ordinal)) return false;
  bool isFound = live.empty();
  for (Postings postings = segment.wordPostings(ordinal); !isFound && postings.next();) {
    postings.forEachDocument([&](uint32_t document) {
      isFound = isFound || (holds(live, document) && hasPlace(segment.tokensOf(document), segment.tokenOf(ordinal)));
    });
  }
  return isFound;
}

}  // namespace numen
