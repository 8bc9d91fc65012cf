#include "vectors/sparse_scan.h"

namespace numen {

void SparseScan::run(const uint8_t* query, TopHits& top) {
  for (const VectorScope& scope : scopes_) {
    sums_.assign(scope.segment->documentCount(), 0);
    addProducts(*scope.segment, {query});
    for (uint32_t document = 0; document < sums_.size(); document++) {
      const auto score = static_cast<float>(sums_[document]);
      if (score >= top.threshold() && scope.allows(document)) top.offer(scope.firstAddress + document, score);
    }
  }
}

void SparseScan::addProducts(const SegmentReader& segment, SparseRow query) {
  size_t place = 0;
  const size_t indexCount = segment.countOf(Section::kSparseIndices);
  for (size_t at = 0; at < query.size(); at++) {
    for (size_t end = indexCount; place < end;) {
      const size_t middle = (place + end) / 2;
      if (segment.integer(Section::kSparseIndices, middle) < query.index(at)) {
        place = middle + 1;
      } else {
        end = middle;
      }
    }
    if (place == indexCount) return;
    if (segment.integer(Section::kSparseIndices, place) != query.index(at)) continue;
    const auto bounds = segment.items<uint32_t>(Section::kSparseStarts, place, place + 2);
    const auto documents = segment.items<uint16_t>(Section::kSparseDocuments, bounds[0], bounds[1]);
    const auto values = segment.items<float>(Section::kSparseValues, bounds[0], bounds[1]);
    const double weight = query.value(at);
    for (size_t entry = 0; entry < documents.size(); entry++) {
      if (documents[entry] >= sums_.size()) segment.pages().fail("a list names no document");
      sums_[documents[entry]] += weight * values[entry];
    }
  }
}

}  // namespace numen
