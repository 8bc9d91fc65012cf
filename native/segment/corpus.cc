#include "segment/corpus.h"

#include <map>
#include <numeric>

#include "segment/error.h"

namespace numen {

Corpus::Corpus(std::span<const Run> runs) {
  std::map<const TokenSource*, std::vector<uint32_t>> renumberings;
  for (const Run& run : runs) {
    renumberings[run.source].resize(size_t{kFirstWord} + run.source->wordCount());
    for (uint32_t i = 0; i < run.count; i++) documentCount += run.live.empty() || hasBit(run.live, i);
  }
  if (documentCount > kSegmentCapacity) throw Error("LIMIT_EXCEEDED", "A segment would hold too many documents");
  wordsMayRepeat_ = renumberings.size() > 1;
  for (const Run& run : runs) {
    std::vector<uint32_t>& renumbered = renumberings[run.source];
    for (uint32_t i = 0; i < run.count; i++) {
      if (run.live.empty() || hasBit(run.live, i))
        addDocument(*run.source, run.source->tokensOf(run.first + i), renumbered);
    }
  }
  for (uint32_t field = 0; field < kMaxFields; field++) {
    if (!lengths[field].empty()) fields.push_back(field);
  }
}

void Corpus::addDocument(const TokenSource& source, Units units, std::vector<uint32_t>& renumbered) {
  const size_t document = tokenOffsets.size() - 1;
  if (!units.empty() && units[0] >= kMaxFields) throwCorrupt("A segment", "a document starts with no field");
  uint16_t* out = tokens.reserve(units.size() * 2);
  uint32_t* length = nullptr;
  uint32_t words = 0;
  const auto endWords = [&] {
    if (length) *length += words;
    if (length) totalLength += words;
    length = nullptr;
    words = 0;
  };
  for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
    uint32_t token = readToken(at, end);
    if (token >= kFirstWord) [[likely]] {
      if (token >= renumbered.size()) throwCorrupt("A segment", "a token names no word");
      if (renumbered[token] == 0) renumbered[token] = kFirstWord + ordinalOf(source.word(token - kFirstWord));
      token = renumbered[token];
      frequencies_[token - kFirstWord]++;
      words++;
    } else if (token != kItemBreak) {
      endWords();
      if (token < kMaxFields) {
        lengths[token].resize(documentCount);
        length = &lengths[token][document];
      }
    }
    out = writeToken(out, token);
  }
  endWords();
  tokens.setEnd(out);
  tokenOffsets.push_back(static_cast<uint32_t>(tokens.size()));
}

uint32_t Corpus::ordinalOf(std::string_view word) {
  const uint32_t ordinal = wordsMayRepeat_ ? ordinals_.intern(ordinals_.key(word)) - 1 : wordCount();
  if (ordinal == wordCount()) {
    wordBytes.append(word);
    wordOffsets.push_back(static_cast<uint32_t>(wordBytes.size()));
    frequencies_.push_back(0);
  }
  return ordinal;
}

Occurrences Corpus::invert(int32_t leadWords) const {
  std::vector<uint32_t> starts(wordCount() + 1);
  std::partial_sum(frequencies_.begin(), frequencies_.end(), starts.begin() + 1);
  Growing<uint32_t> places(starts.back());
  std::vector<uint32_t> next = starts;
  for (uint32_t document = 0; document < documentCount; document++) {
    uint32_t place = document;
    int32_t lead = 0;
    const uint16_t* end = tokens.data() + tokenOffsets[document + 1];
    for (const uint16_t* at = tokens.data() + tokenOffsets[document]; at < end; lead--) {
      const uint32_t token = readToken(at, end);
      if (token >= kFirstWord) {
        places[next[token - kFirstWord]++] = place | (lead > 0 ? kInLead : 0);
      } else if (token == kExtras) {
        lead = 0;
      } else if (token < kMaxFields) {
        place = token << 16 | document;
        lead = leadWords + 1;
      }
    }
  }
  return {std::move(starts), std::move(places)};
}

}  // namespace numen
