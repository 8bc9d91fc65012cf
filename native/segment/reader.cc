#include "segment/reader.h"

namespace numen {

SegmentReader::SegmentReader(std::unique_ptr<Pages> pages) : pages_(std::move(pages)) {
  std::memcpy(header_, pages_->need(0, sizeof header_), sizeof header_);
  bool plausible = header_[Header::kMagic] == kSegmentMagic && documentCount() <= kSegmentCapacity &&
                   size_t{wordCount()} + 1 == countOf(Section::kWordOffsets);
  for (uint32_t section = 0; section < kSectionCount; section++) {
    plausible &= offsetOf(section) % 8 == 0 && offsetOf(section) + sizeOf(section) <= pages_->size();
  }
  if (!plausible) pages_->fail("it is not a segment");
  rowBytes_ = sizeOf(Section::kVectors) / std::max(1u, documentCount());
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

const float* SegmentReader::scalesOf(uint32_t field) const {
  const auto fields = items<uint32_t>(Section::kFields, 0, countOf(Section::kFields));
  const size_t row = std::find(fields.begin(), fields.end(), field) - fields.begin();
  if (row == fields.size()) return nullptr;
  return items<float>(Section::kScales, row * blocks() * kBlock, (row + 1) * blocks() * kBlock).data();
}

WordStatistics SegmentReader::statisticsOf(uint32_t ordinal) const {
  // Two numbers take ten bytes at most, and the rest of the list need not be verified for them.
  const auto range = items<uint32_t>(Section::kPostingOffsets, ordinal, size_t{ordinal} + 2);
  const size_t end = std::min<size_t>(range[1], size_t{range[0]} + 10);
  Postings head(*pages_, items<uint8_t>(Section::kPostings, range[0], end), documentCount());
  return {head.readNumber(), head.readNumber()};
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
  return low < count && integer(Section::kFeatures, low) == feature ? postings(low) : Postings(*pages_, {}, 0);
}

}  // namespace numen
