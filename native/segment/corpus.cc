#include "segment/corpus.h"

#include "platform/error.h"
#include "segment/radix_sort.h"

namespace numen {

void Corpus::add(const TokenSource& source, size_t wordList, uint32_t count, const Bitmap& live) {
  const std::span<Renumbered> renumbered = renumberingOf(source, wordList);
  for (uint32_t document = 0; document < count; document++) {
    if (!live.empty() && !hasBit(live, document)) continue;
    if (documentCount == kSegmentCapacity) throw Error("LIMIT_EXCEEDED", "A segment would hold too many documents");
    addDocument(source, source.tokensOf(document), renumbered);
    vectors.append(source.vectorOf(document));
  }
}

std::span<Corpus::Renumbered> Corpus::renumberingOf(const TokenSource& source, size_t wordList) {
  const auto [entry, isNew] = renumberings_.try_emplace(wordList, kFirstWord);
  std::vector<Renumbered>& renumbered = entry->second;
  const auto first = static_cast<uint32_t>(renumbered.size()), end = kFirstWord + source.wordCount();
  renumbered.resize(end);
  if (renumberings_.size() == 1) return renumbered;
  const auto tokenAt = [&](uint32_t number) -> uint32_t& {
    if (number == knownTokens_.size()) knownTokens_.push(0);
    return knownTokens_[number];
  };
  if (isNew && renumberings_.size() == 2) {
    known_.internEach(
        0, wordCount(), [&](uint32_t at) { return word(at); },
        [&](uint32_t at, uint32_t number) { tokenAt(number) = kFirstWord + at; });
  }
  known_.internEach(
      first, end, [&](uint32_t token) { return source.wordOfToken(token); },
      [&](uint32_t token, uint32_t number) {
        prefetch(&tokenAt(number));
        renumbered[token].token = number;
      });
  return renumbered;
}

void Corpus::finish() {
  for (uint32_t field = 0; field < kMaxFields; field++) {
    if (lengths[field].empty()) continue;
    fields.push_back(field);
    lengths[field].resize(documentCount);
  }
  frequencies_.assign(wordCount(), 0);
  for (const auto& [wordList, renumbered] : renumberings_) {
    for (const auto [token, count] : renumbered) {
      if (count > 0) frequencies_[token - kFirstWord] += count;
    }
  }
  sortWords();
  rankWords();
}

void Corpus::addDocument(const TokenSource& source, Units units, std::span<Renumbered> renumbered) {
  const size_t document = documentCount++;
  if (!units.empty() && units[0] >= kMaxFields) throwCorrupt("A segment", "a document starts with no field");
  uint16_t* out = tokens.reserve(units.size() * 2);
  uint32_t* length = nullptr;
  uint32_t words = 0;
  const size_t shortWords = std::min<size_t>(renumbered.size(), kLongToken) - kFirstWord;
  const auto endWords = [&] {
    if (length) *length += words;
    if (length) totalLength += words;
    length = nullptr;
    words = 0;
  };
  for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
    // Nearly all tokens are short, and of words that have come before.
    const uint16_t* const run = at;
    for (const uint16_t* stop = length ? end : at; at < stop && uint32_t{*at} - kFirstWord < shortWords; at++) {
      Renumbered& known = renumbered[*at];
      if (known.count == 0 || known.token >= kLongToken) break;
      known.count++;
      *out++ = static_cast<uint16_t>(known.token);
    }
    words += static_cast<uint32_t>(at - run);
    if (at == end) break;
    uint32_t token = readToken(at, end);
    if (token >= kFirstWord) {
      if (token >= renumbered.size()) throwCorrupt("A segment", "a token names no word");
      Renumbered& known = renumbered[token];
      if (known.count++ == 0) [[unlikely]]
        known.token = tokenOf(source, token, known.token);
      token = known.token;
      words++;
      if (!length) extraCounts_[token - kFirstWord]++;
    } else if (token == kItemBreak) {
      hasArrays_ = true;
    } else {
      // A field that has only an operator needs a scale too.
      if (token == kExtras && length && words == 0) *length = 1;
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

uint32_t Corpus::tokenOf(const TokenSource& source, uint32_t sourceToken, uint32_t knownNumber) {
  if (knownTokens_[knownNumber] != 0) return knownTokens_[knownNumber];
  const uint32_t token = kFirstWord + wordCount();
  if (knownNumber != 0) knownTokens_[knownNumber] = token;
  wordBytes.append(source.wordOfToken(sourceToken));
  wordOffsets.push_back(static_cast<uint32_t>(wordBytes.size()));
  extraCounts_.push(0);
  return token;
}

// Sorts by the first four bytes without a comparison, and then each run that shares them.
void Corpus::sortWords() {
  struct Headed {
    uint64_t head;
    uint32_t ordinal;
  };
  Growing<Headed> words(wordCount());
  for (uint32_t ordinal = 0; ordinal < words.size(); ordinal++) words[ordinal] = {headOf(word(ordinal)), ordinal};
  radixSort(words, 32, [](const Headed& item) { return item.head >> 32; });
  for (auto first = words.begin(), last = first; first != words.end(); first = last) {
    while (last != words.end() && last->head >> 32 == first->head >> 32) last++;
    std::sort(first, last, [&](const Headed& a, const Headed& b) {
      return a.head != b.head ? a.head < b.head : word(a.ordinal) < word(b.ordinal);
    });
  }
  Growing<char> sortedBytes;
  sortedBytes.reserve(wordBytes.size());
  std::vector<uint32_t> sortedOffsets{0};
  for (const Headed& item : words) {
    sortedBytes.append(word(item.ordinal));
    sortedOffsets.push_back(static_cast<uint32_t>(sortedBytes.size()));
    numbers_.push_back(item.ordinal);
  }
  wordBytes = std::move(sortedBytes);
  wordOffsets = std::move(sortedOffsets);
}

// Commonest first, and then by ordinal.
void Corpus::rankWords() {
  uint32_t most = 0;
  for (const uint32_t frequency : frequencies_) most = std::max(most, std::min(frequency, kMaxRankedFrequency));
  const auto classOf = [most](uint32_t frequency) { return most - std::min(frequency, most); };
  std::vector<uint32_t> next(most + 1);
  for (const uint32_t frequency : frequencies_) next[classOf(frequency)]++;
  uint32_t first = kFirstWord;
  for (uint32_t& size : next) first += std::exchange(size, first);
  rankedTokens.resize(kFirstWord + wordCount());
  std::iota(rankedTokens.begin(), rankedTokens.begin() + kFirstWord, 0);
  wordTokens.reserve(wordCount());
  tokenWords.resize(wordCount());
  for (const uint32_t number : numbers_) {
    const uint32_t token = rankedTokens[kFirstWord + number] = next[classOf(frequencies_[number])]++;
    tokenWords[token - kFirstWord] = static_cast<uint32_t>(wordTokens.size());
    wordTokens.push_back(token | (extraCounts_[number] == frequencies_[number] ? onlyExtraBitFor(wordCount()) : 0));
  }
}

Occurrences Corpus::roomForOccurrences() const {
  std::vector<uint32_t> starts(wordCount() + 1);
  for (uint32_t ordinal = 0; ordinal < wordCount(); ordinal++)
    starts[ordinal + 1] = starts[ordinal] + frequencies_[numbers_[ordinal]];
  Growing<uint32_t> places(starts.back());
  return {std::move(starts), std::move(places)};
}

// Whether the text whose tokens start here is short enough to be a name.
bool Corpus::startsName(const uint16_t* at, const uint16_t* end, uint32_t place) const {
  if (!hasArrays_) return lengths[place >> 16][place & 0xffff] <= kMaxNameWords;
  uint32_t words = 0;
  while (words <= kMaxNameWords && at < end && readToken(at, end) >= kFirstWord) words++;
  return words <= kMaxNameWords;
}

void Corpus::forEachName(uint32_t document, const std::function<void(uint32_t, Units)>& visit) const {
  const auto isShort = [&](uint32_t field) { return lengths[field][document] - 1 < kMaxNameWords; };
  if (!hasArrays_ && std::ranges::none_of(fields, isShort)) return;
  const uint16_t* const end = tokens.data() + tokenOffsets[document + 1];
  uint32_t field = 0;
  for (const uint16_t* at = tokens.data() + tokenOffsets[document]; at < end;) {
    if (*at < kMaxFields) field = *at;
    const bool areExtras = *at++ == kExtras;
    const uint16_t* const start = at;
    uint32_t words = 0;
    for (; at < end && *at >= kFirstWord; words++) readToken(at, end);
    if (!areExtras && words > 0 && words <= kMaxNameWords) visit(field, {start, at});
  }
}

template <typename Visit>
void Corpus::forEachPlace(uint32_t document, uint32_t marks, Visit visit) const {
  uint32_t place = document, nameMark = 0;
  int32_t lead = 0;
  const uint16_t* end = tokens.data() + tokenOffsets[document + 1];
  for (const uint16_t* at = tokens.data() + tokenOffsets[document]; at < end; lead--) {
    const uint32_t token = readToken(at, end);
    if (token >= kFirstWord) {
      visit(token - kFirstWord, place | (lead > 0 ? kInLead : 0) | std::exchange(nameMark, 0));
      continue;
    }
    if (token == kExtras) {
      lead = 0;
    } else if (token < kMaxFields) {
      place = token << 16 | document;
      lead = marks & kInLead ? kLeadWords + 1 : 0;
    }
    nameMark = marks & kStartsName && token != kExtras && startsName(at, end, place) ? kStartsName : 0;
  }
}

void Corpus::invertUpTo(uint32_t end, uint32_t marks, Occurrences& occurrences) const {
  std::vector<uint32_t> next(wordCount());
  for (uint32_t ordinal = 0; ordinal < wordCount(); ordinal++) next[numbers_[ordinal]] = occurrences.starts[ordinal];
  uint32_t* const places = occurrences.places.data();
  for (uint32_t document = 0; document < end; document++) {
    forEachPlace(document, marks, [&](uint32_t word, uint32_t place) { places[next[word]++] = place; });
  }
}

void Corpus::invertFrom(uint32_t first, uint32_t marks, Occurrences& occurrences) const {
  std::vector<uint32_t> previous(wordCount());
  for (uint32_t ordinal = 0; ordinal < wordCount(); ordinal++)
    previous[numbers_[ordinal]] = occurrences.starts[ordinal + 1];
  uint32_t* const places = occurrences.places.data();
  // A token stream can only be read forwards.
  Growing<uint64_t> found;
  for (uint32_t document = documentCount; document-- > first;) {
    uint64_t *const start = found.reserve(tokenOffsets[document + 1] - tokenOffsets[document]), *at = start;
    forEachPlace(document, marks, [&](uint64_t word, uint32_t place) { *at++ = word << 32 | place; });
    for (; at != start; at--) places[--previous[at[-1] >> 32]] = static_cast<uint32_t>(at[-1]);
  }
}

}  // namespace numen
