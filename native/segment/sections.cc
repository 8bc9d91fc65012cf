#include "segment/sections.h"

#include <bit>

#include "platform/error.h"
#include "platform/parallel.h"

namespace numen {

static_assert(std::endian::native == std::endian::little, "Segments are little-endian");

Growing<uint8_t> writeSections(const Corpus& corpus, const PostingsSections& postings, const WordIndexes& indexes,
                               size_t threads) {
  std::array<std::vector<std::span<const uint8_t>>, kSectionCount> contents;
  const auto put = [&](uint32_t section, const auto& items) {
    contents[section].emplace_back(reinterpret_cast<const uint8_t*>(items.data()), items.size() * sizeof *items.data());
  };
  std::vector<uint32_t> postingOffsets{0};
  for (const PostingsWriter& range : postings.ranges) {
    const uint32_t base = postingOffsets.back();
    for (const uint32_t end : range.ends) postingOffsets.push_back(base + end);
    put(Section::kPostings, range.bytes);
  }
  put(Section::kWordOffsets, corpus.wordOffsets);
  put(Section::kWordBytes, corpus.wordBytes);
  put(Section::kTokenOffsets, corpus.tokenOffsets);
  put(Section::kTokens, corpus.tokens);
  put(Section::kVectors, corpus.vectors);
  put(Section::kFields, corpus.fields);
  put(Section::kScales, postings.scales);
  put(Section::kFeatures, postings.features);
  put(Section::kPostingOffsets, postingOffsets);
  put(Section::kWordTokens, corpus.wordTokens);
  put(Section::kKeyOffsets, indexes.keyOffsets);
  put(Section::kKeyWords, indexes.keyWords);

  uint32_t header[kHeaderIntegers] = {kSegmentMagic, corpus.documentCount, corpus.wordCount(), corpus.totalLength};
  const auto aligned = [](size_t offset) {
    return (offset + kSectionAlignment - 1) / kSectionAlignment * kSectionAlignment;
  };
  size_t end = aligned(sizeof header);
  for (uint32_t section = 0; section < kSectionCount; section++) {
    size_t size = 0;
    for (const auto part : contents[section]) size += part.size();
    header[Header::kSections + 2 * section] = static_cast<uint32_t>(end);
    header[Header::kSections + 2 * section + 1] = static_cast<uint32_t>(size);
    end = aligned(end + size);
  }
  if (end > kMaxSegmentBytes) throw Error("LIMIT_EXCEEDED", "A segment would be larger than 2 GiB");
  auto bytes = Growing<uint8_t>::exactly(end);
  const auto pad = [&](size_t from) { std::fill(&bytes[from], &bytes[aligned(from)], 0); };
  std::memcpy(bytes.data(), header, sizeof header);
  pad(sizeof header);
  runInParallel(kSectionCount, threads, [&](size_t section) {
    uint8_t* out = &bytes[header[Header::kSections + 2 * section]];
    for (const auto part : contents[section]) out = std::copy(part.begin(), part.end(), out);
    pad(out - bytes.data());
  });
  return bytes;
}

}  // namespace numen
