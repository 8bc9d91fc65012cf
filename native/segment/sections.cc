#include "segment/sections.h"

#include <bit>
#include <deque>

#include "platform/error.h"
#include "platform/parallel.h"
#include "segment/packed_table.h"

namespace numen {

static_assert(std::endian::native == std::endian::little, "Segments are little-endian");

Growing<uint8_t> writeSections(const Corpus& corpus, const PostingsSections& postings, const KeyTable& keys,
                               const NameList& names, std::span<const TokenStreams> streams,
                               const VectorSections& vectors, size_t threads) {
  std::array<std::vector<std::span<const uint8_t>>, kSectionCount> contents;
  const auto put = [&](uint32_t section, const auto& items) {
    contents[section].emplace_back(reinterpret_cast<const uint8_t*>(items.data()), items.size() * sizeof *items.data());
  };
  std::deque<std::vector<uint32_t>> tables;
  const auto putTable = [&](uint32_t section, std::span<const uint32_t> values) {
    put(section, tables.emplace_back(PackedTable::pack(values)));
  };
  std::vector<uint64_t> wordSamples;
  for (uint32_t ordinal = 0; ordinal < corpus.wordCount(); ordinal += kWordsPerSample)
    wordSamples.push_back(headOf(corpus.word(ordinal)));
  // Each range has its `bytes`, and the `ends` of its entries in those.
  const auto putRanges = [&](uint32_t offsetSection, uint32_t section, const auto& ranges) {
    std::vector<uint32_t> offsets{0};
    for (const auto& range : ranges) {
      const uint32_t base = offsets.back();
      for (const uint32_t end : range.ends) offsets.push_back(base + end);
      put(section, range.bytes);
    }
    putTable(offsetSection, offsets);
  };
  const std::array<uint8_t, kStreamPadding> streamPadding{};
  putTable(Section::kWordOffsets, corpus.wordOffsets);
  put(Section::kWordBytes, corpus.wordBytes);
  putRanges(Section::kTokenOffsets, Section::kTokens, streams);
  put(Section::kTokens, streamPadding);
  put(Section::kVectors, corpus.vectors);
  put(Section::kFields, corpus.fields);
  put(Section::kScales, postings.scales);
  put(Section::kFeatures, postings.features);
  putRanges(Section::kPostingOffsets, Section::kPostings, postings.ranges);
  putTable(Section::kWordTokens, corpus.wordTokens);
  putTable(Section::kKeyOffsets, keys.offsets);
  put(Section::kKeyWords, keys.buckets);
  put(Section::kWordSamples, wordSamples);
  putTable(Section::kTokenWords, corpus.tokenWords);
  put(Section::kNameStarts, names.starts);
  put(Section::kNameDocuments, names.documents);
  put(Section::kVectorOffsets, vectors.lists.rowOffsets);
  put(Section::kSparseIndices, vectors.lists.indices);
  put(Section::kSparseStarts, vectors.lists.starts);
  put(Section::kSparseDocuments, vectors.lists.documents);
  put(Section::kSparseValues, vectors.lists.values);
  put(Section::kCentres, vectors.codes.centres);
  put(Section::kClusters, vectors.codes.clusters);
  put(Section::kCodes, vectors.codes.blocks);

  uint32_t header[Header::kSections + 3 * kSectionCount] = {
      kSegmentMagic, kSegmentVersion, corpus.documentCount, corpus.wordCount(), corpus.totalLength, kSectionCount};
  const auto entryOf = [&](size_t section) { return &header[Header::kSections + 3 * section]; };
  const auto aligned = [](size_t offset) {
    return (offset + kSectionAlignment - 1) / kSectionAlignment * kSectionAlignment;
  };
  size_t end = aligned(sizeof header);
  for (uint32_t section = 0; section < kSectionCount; section++) {
    size_t size = 0;
    for (const auto part : contents[section]) size += part.size();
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
    for (const auto part : contents[section]) out = std::copy(part.begin(), part.end(), out);
    pad(out - bytes.data());
  });
  return bytes;
}

}  // namespace numen
