#include "segment/reader.h"

#include "segment/format_1.h"

namespace numen {

SegmentReader::SegmentReader(const Kernels& kernels, std::unique_ptr<Pages> pages)
    : kernels_(kernels),
      pages_(std::move(pages)),
      header_(readHeader(*pages_)),
      wordOffsets_(tableOf(Section::kWordOffsets)),
      wordTokens_(tableOf(Section::kWordTokens)),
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

uint32_t SegmentReader::firstWordFrom(std::string_view text) const {
  // The leads lie close together, and as a rule leave one run of words to search.
  const auto leads = items<uint64_t>(Section::kWordLeads, 0, sizeOf(Section::kWordLeads) / 8);
  const uint64_t lead = leadOf(text);
  const auto ordinalOf = [&](size_t at) { return at < leads.size() ? at * kWordsPerLead : wordCount(); };
  size_t before = 0;
  for (size_t left = leads.size(); left > 1; left -= left / 2) before += leads[before + left / 2] < lead ? left / 2 : 0;
  size_t after = before;
  while (after < leads.size() && leads[after] <= lead) after++;
  auto low = static_cast<uint32_t>(before * kWordsPerLead);
  for (auto high = static_cast<uint32_t>(ordinalOf(after)); low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    if (word(middle) < text) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

KeyList SegmentReader::wordsUnder(uint32_t key) const {
  const uint32_t bucket = key & (keyOffsets_.size() - 2);
  if (isFormat1())
    return {*pages_, format1::gapsUnder(key, entry<uint32_t>(keyOffsets_, Section::kKeyWords, bucket), wordCount())};
  return KeyList::find(*pages_, entry<uint8_t>(keyOffsets_, Section::kKeyWords, bucket), key, wordCount());
}

std::string_view SegmentReader::wordOfToken(uint32_t token) const {
  if (!hasOrdinals_) {
    const std::lock_guard lock(ordinalsMutex_);
    ordinals_.resize(wordCount());
    for (uint32_t ordinal = 0; ordinal < wordCount() && !hasOrdinals_; ordinal++)
      ordinals_[tokenOf(ordinal) - kFirstWord] = ordinal;
    hasOrdinals_ = true;
  }
  if (token - kFirstWord >= wordCount()) pages_->fail("a token names no word");
  return word(ordinals_[token - kFirstWord]);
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
