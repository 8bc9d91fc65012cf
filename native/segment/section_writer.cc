#include "segment/section_writer.h"

#include <bit>

#include "platform/error.h"
#include "platform/parallel.h"

namespace numen {

static_assert(std::endian::native == std::endian::little, "Segments are little-endian");

void SectionWriter::putWords(std::span<const uint32_t> offsets, std::span<const char> bytes) {
  wordCount_ = static_cast<uint32_t>(offsets.size() - 1);
  for (uint32_t at = 0; at < wordCount_; at += kWordsPerSample)
    wordSamples_.push_back(headOf({bytes.data() + offsets[at], offsets[at + 1] - offsets[at]}));
  putTable(Section::kWordOffsets, offsets);
  put(Section::kWordBytes, bytes);
  put(Section::kWordSamples, wordSamples_);
}

Growing<uint8_t> SectionWriter::finish(uint32_t documentCount, uint32_t totalLength, size_t threads) const {
  uint32_t header[Header::kSections + 3 * kSectionCount] = {kSegmentMagic, kSegmentVersion, documentCount,
                                                            wordCount_,    totalLength,     kSectionCount};
  const auto entryOf = [&](size_t section) { return &header[Header::kSections + 3 * section]; };
  const auto aligned = [](size_t offset) {
    return (offset + kSectionAlignment - 1) / kSectionAlignment * kSectionAlignment;
  };
  size_t end = aligned(sizeof header);
  for (uint32_t section = 0; section < kSectionCount; section++) {
    size_t size = 0;
    for (const auto part : contents_[section]) size += part.size();
    entryOf(section)[0] = section;
    entryOf(section)[1] = static_cast<uint32_t>(end);
    entryOf(section)[2] = static_cast<uint32_t>(size);
    end = aligned(end + size);
  }
  if (end > kMaxSegmentBytes) throw Error("LIMIT_EXCEEDED", "A segment would be larger than 2 GiB");
  auto bytes = Growing<uint8_t>::exactly(end);
  const auto pad = [&](size_t from) { std::fill(&bytes[from], &bytes[aligned(from)], 0); };
  std::memcpy(bytes.data(), header, sizeof header);
  pad(sizeof header);
  runInParallel(kSectionCount, threads, [&](size_t section) {
    uint8_t* out = &bytes[entryOf(section)[1]];
    for (const auto part : contents_[section]) out = std::copy(part.begin(), part.end(), out);
    pad(out - bytes.data());
  });
  return bytes;
}

}  // namespace numen
