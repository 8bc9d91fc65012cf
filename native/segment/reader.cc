#include "segment/reader.h"

#include "format_1/searchable_part.h"

namespace numen {

SegmentReader::SegmentReader(const Kernels& kernels, std::unique_ptr<Pages> pages)
    : kernels_(kernels),
      pages_(std::move(pages)),
      header_(readHeader(*pages_)),
      words_(*pages_, header_),
      wordTokens_(tableOf(Section::kWordTokens)),
      tokenWords_(tableOf(Section::kTokenWords)),
      tokenOffsets_(tableOf(Section::kTokenOffsets)),
      postingOffsets_(tableOf(Section::kPostingOffsets)),
      onlyExtraBit_(isFormat1() ? format1::kOnlyExtraBit : onlyExtraBitFor(wordCount())),
      postingsForm_{documentCount(), isFormat1() || countOf(Section::kFeatures) > 0 ? kNeverPacked : kLeastPacked,
                    !isFormat1()},
      rowBytes_(sizeOf(Section::kVectors) / std::max(1u, documentCount())) {}

uint32_t SegmentReader::format1OrdinalOf(uint32_t token) const {
  if (!hasOrdinals_) {
    const std::lock_guard lock(mutex_);
    ordinals_.resize(wordCount());
    for (uint32_t ordinal = 0; ordinal < wordCount() && !hasOrdinals_; ordinal++)
      ordinals_[tokenOf(ordinal) - kFirstWord] = ordinal;
    hasOrdinals_ = true;
  }
  return ordinals_[token - kFirstWord];
}

Units SegmentReader::tokensOf(uint32_t document) const {
  if (isFormat1()) return entry<uint16_t>(tokenOffsets_, Section::kTokens, document);
  const auto [start, end] = tokenOffsets_.pairAt(document);
  if (start > end) pages_->fail("an offset is out of range");
  const auto padded = items<uint8_t>(Section::kTokens, start, size_t{end} + kStreamPadding);
  return unpackStream(kernels_, *pages_, padded.first(end - start));
}

const float* SegmentReader::scalesOf(uint32_t field) const {
  const auto fields = this->fields();
  const size_t row = std::find(fields.begin(), fields.end(), field) - fields.begin();
  if (row == fields.size()) return nullptr;
  return items<float>(Section::kScales, row * blocks() * kBlock, (row + 1) * blocks() * kBlock).data();
}

const ScaleLevels* SegmentReader::levelsOf(uint32_t field) const {
  if (const ScaleLevels* known = levelsByField_[field].load(std::memory_order_acquire)) return known;
  const float* scales = scalesOf(field);
  if (!scales) return nullptr;
  const std::lock_guard lock(mutex_);
  if (levelsByField_[field]) return levelsByField_[field];
  ScaleLevels& made = levels_.emplace_back();
  made.levels.resize(std::bit_ceil(blocks() * kBlock));
  // Floats that are not negative order as their bits do, which lets both loops use SIMD. Damaged ones are held in
  // range.
  const auto bitsAt = [scales, most = std::bit_cast<int32_t>(static_cast<float>(scaleOf(0)))](size_t document) {
    return std::clamp(loadUnaligned<int32_t>(scales + document), 0, most);
  };
  auto greatest = std::bit_cast<int32_t>(static_cast<float>(scaleOf(kMaxSegmentBytes)));
  const size_t count = documentCount();
  for (size_t document = 0; document < count; document++) greatest = std::max(greatest, bitsAt(document));
  made.greatest = std::bit_cast<float>(greatest);
  const float perScale = (ScaleLevels::kHighest - 0.5f) / made.greatest;
  made.greatest = ScaleLevels::kHighest / perScale;
  uint8_t* const levels = made.levels.data();
  for (size_t document = 0; document < count; document++) {
    const int32_t bits = bitsAt(document);
    levels[document] = static_cast<uint8_t>(static_cast<int32_t>(std::bit_cast<float>(bits) * perScale) + (bits > 0));
  }
  constexpr size_t kSampled = 64;
  for (size_t at = 0; at < kSampled && count > 0; at++) {
    const int32_t bits = bitsAt(count * at / kSampled);
    if (bits > 0) made.shortfall += static_cast<float>(scaleOf(0)) - std::bit_cast<float>(bits);
  }
  return levelsByField_[field] = &made;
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
