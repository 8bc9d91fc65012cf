#include "segment/sections.h"

#include "segment/section_writer.h"

namespace numen {

Growing<uint8_t> writeSections(const Corpus& corpus, const PostingsSections& postings, const NameList& names,
                               std::span<const TokenStreams> streams, const VectorSections& vectors, size_t threads) {
  SectionWriter out;
  // Each range has its `bytes`, and the `ends` of its entries in those.
  const auto putRanges = [&](uint32_t offsetSection, uint32_t section, const auto& ranges) {
    std::vector<uint32_t> offsets{0};
    for (const auto& range : ranges) {
      const uint32_t base = offsets.back();
      for (const uint32_t end : range.ends) offsets.push_back(base + end);
      out.put(section, range.bytes);
    }
    out.putTable(offsetSection, offsets);
  };
  const std::array<uint8_t, kStreamPadding> streamPadding{};
  out.putWords(corpus.wordOffsets, corpus.wordBytes.view());
  putRanges(Section::kTokenOffsets, Section::kTokens, streams);
  out.put(Section::kTokens, streamPadding);
  out.put(Section::kVectors, corpus.vectors);
  out.put(Section::kFields, corpus.fields);
  out.put(Section::kScales, postings.scales);
  out.put(Section::kFeatures, postings.features);
  putRanges(Section::kPostingOffsets, Section::kPostings, postings.ranges);
  out.putTable(Section::kWordTokens, corpus.wordTokens);
  out.putTable(Section::kTokenWords, corpus.tokenWords);
  out.put(Section::kNameStarts, names.starts);
  out.put(Section::kNameDocuments, names.documents);
  out.put(Section::kNameShapes, names.shapes);
  out.put(Section::kNameTails, names.tails);
  out.put(Section::kVectorOffsets, vectors.lists.rowOffsets);
  out.put(Section::kSparseIndices, vectors.lists.indices);
  out.put(Section::kSparseStarts, vectors.lists.starts);
  out.put(Section::kSparseDocuments, vectors.lists.documents);
  out.put(Section::kSparseValues, vectors.lists.values);
  out.put(Section::kCentres, vectors.codes.centres);
  out.put(Section::kClusters, vectors.codes.clusters);
  out.put(Section::kCodes, vectors.codes.blocks);
  return out.finish(corpus.documentCount, corpus.totalLength, threads);
}

}  // namespace numen
