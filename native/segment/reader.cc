#include "segment/reader.h"

#include "segment/format_1.h"

namespace numen {

SegmentReader::SegmentReader(const Kernels& kernels, std::unique_ptr<Pages> pages)
    : kernels_(kernels),
      pages_(std::move(pages)),
      header_(readHeader(*pages_)),
      wordOffsets_(tableOf(Section::kWordOffsets)),
      wordTokens_(tableOf(Section::kWordTokens)),
      tokenWords_(tableOf(Section::kTokenWords)),
      tokenOffsets_(tableOf(Section::kTokenOffsets)),
      postingOffsets_(tableOf(Section::kPostingOffsets)),
      keyOffsets_(tableOf(Section::kKeyOffsets)),
      onlyExtraBit_(isFormat1() ? format1::kOnlyExtraBit : onlyExtraBitFor(wordCount())),
      postingsForm_{documentCount(), isFormat1() || countOf(Section::kFeatures) > 0 ? kNeverPacked : kLeastPacked,
                    !isFormat1()},
      rowBytes_(sizeOf(Section::kVectors) / std::max(1u, documentCount())) {
  if (wordCount() + 1 != wordOffsets_.size()) pages_->fail("it is not a segment");
}

PackedTable SegmentReader::tableOf(uint32_t section) const {
  if (isFormat1()) return format1::tableOf(*pages_, header_.sections[section]);
  return {*pages_, header_.sections[section]};
}

inline bool SegmentReader::sortsBefore(uint32_t ordinal, std::string_view text, uint64_t head) const {
  const auto [start, end] = wordOffsets_.pairAt(ordinal);
  // Other sections follow the words, so eight bytes can be read wherever one starts.
  const uint64_t first = loadBigEndian(pages_->need(offsetOf(Section::kWordBytes) + start, 8));
  const uint64_t own = end - start < 8 ? first & ~(~0ull >> (end - start) * 8) : first;
  return own == head ? word(ordinal) < text : own < head;
}

uint32_t SegmentReader::firstWordFrom(std::string_view text) const {
  constexpr size_t kPrefetchedLines = 9;
  // The samples lie close together, and as a rule leave one run of words to search.
  const auto samples = wordSamples();
  const uint64_t head = headOf(text);
  size_t before = 0;
  for (size_t left = samples.size(); left > 1; left -= left / 2)
    before += samples[before + left / 2] < head ? left / 2 : 0;
  size_t after = before;
  while (after < samples.size() && samples[after] <= head) after++;
  auto low = static_cast<uint32_t>(before * kWordsPerSample);
  auto left = static_cast<uint32_t>((after < samples.size() ? after * kWordsPerSample : wordCount()) - low);
  if (left == 0) return low;
  const size_t firstByte = offsetOf(Section::kWordBytes) + wordOffsets_.leastNear(low);
  for (size_t line = 0; line < kPrefetchedLines; line++) pages_->prefetch(firstByte + line * 64);
  for (; left > 1; left -= left / 2) low += sortsBefore(low + left / 2, text, head) ? left / 2 : 0;
  return low + sortsBefore(low, text, head);
}

std::pair<uint32_t, uint32_t> SegmentReader::wordsStarting(std::string_view prefix) const {
  // No word holds this byte, so it sorts after every ending.
  const uint32_t first = firstWordFrom(prefix), end = firstWordFrom(std::string(prefix) + '\xff');
  return {first, std::max(first, end)};
}

KeyList SegmentReader::wordsUnder(uint32_t key) const {
  const uint32_t bucket = key & (keyOffsets_.size() - 2);
  if (isFormat1())
    return {*pages_, format1::gapsUnder(key, entry<uint32_t>(keyOffsets_, Section::kKeyWords, bucket), wordCount())};
  return KeyList::find(*pages_, entry<uint8_t>(keyOffsets_, Section::kKeyWords, bucket), key, wordCount());
}

uint32_t SegmentReader::format1OrdinalOf(uint32_t token) const {
  if (!hasOrdinals_) {
    const std::lock_guard lock(ordinalsMutex_);
    ordinals_.resize(wordCount());
    for (uint32_t ordinal = 0; ordinal < wordCount() && !hasOrdinals_; ordinal++)
      ordinals_[tokenOf(ordinal) - kFirstWord] = ordinal;
    hasOrdinals_ = true;
  }
  return ordinals_[token - kFirstWord];
}

std::string_view SegmentReader::wordOfToken(uint32_t token) const {
  if (token - kFirstWord >= wordCount()) pages_->fail("a token names no word");
  return word(isFormat1() ? format1OrdinalOf(token) : tokenWords_[token - kFirstWord]);
}

Units SegmentReader::tokensOf(uint32_t document) const {
  if (isFormat1()) return entry<uint16_t>(tokenOffsets_, Section::kTokens, document);
  const auto [start, end] = tokenOffsets_.pairAt(document);
  if (start > end) pages_->fail("an offset is out of range");
  const auto padded = items<uint8_t>(Section::kTokens, start, size_t{end} + kStreamPadding);
  return unpackStream(kernels_, *pages_, padded.first(end - start));
}

const float* SegmentReader::scalesOf(uint32_t field) const {
  const auto fields = items<uint32_t>(Section::kFields, 0, countOf(Section::kFields));
  const size_t row = std::find(fields.begin(), fields.end(), field) - fields.begin();
  if (row == fields.size()) return nullptr;
  return items<float>(Section::kScales, row * blocks() * kBlock, (row + 1) * blocks() * kBlock).data();
}

WordStatistics SegmentReader::statisticsOf(uint32_t ordinal) const {
  // Two numbers take ten bytes at most, and the rest of the list need not be verified for them.
  const auto [start, end] = postingOffsets_.pairAt(ordinal);
  const size_t headEnd = std::min<size_t>(end, start + 2 * kMaxNumberBytes);
  return Postings(*pages_, items<uint8_t>(Section::kPostings, start, headEnd), postingsForm_).readStatistics();
}

Postings SegmentReader::featurePostings(uint32_t feature) const {
  const uint32_t count = countOf(Section::kFeatures);
  uint32_t low = 0;
  for (uint32_t high = count; low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    const bool before = integer(Section::kFeatures, middle) < feature;
    low = before ? middle + 1 : low;
    high = before ? high : middle;
  }
  return low < count && integer(Section::kFeatures, low) == feature ? postings(low)
                                                                    : Postings(*pages_, {}, postingsForm_);
}

}  // namespace numen
