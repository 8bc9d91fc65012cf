#pragma once

#include "vectors/nearest.h"

namespace numen {

// Scores dense rows exactly, and offers each to every query's hits.
class ExactScan {
 public:
  // `queries` holds a row for each of `tops`.
  ExactScan(const Profile& profile, const uint8_t* queries, std::span<TopHits> tops);

  void add(const VectorScope& scope, uint32_t document) {
    const auto row = scope.segment->vectorOf(document);
    if (row.size() != stride_) scope.segment->pages().fail("its vectors have another size");
    rows_[count_] = row.data();
    addresses_[count_++] = scope.firstAddress + document;
    if (count_ == kRowsPerTile) flush();
  }

  // Scores the rows that wait.
  void flush();

 private:
  // Rows that meet all the queries before the scan moves on, so that each is fetched from memory once.
  static constexpr size_t kRowsPerTile = 8 * kBlock;

  const Profile& profile_;
  std::span<TopHits> tops_;
  size_t stride_, queryStride_, count_ = 0;
  // The queries start on a cache line within their room, so that no load crosses one.
  Growing<uint8_t> room_;
  const uint8_t* queries_;
  std::vector<float> products_;
  const uint8_t* rows_[kRowsPerTile];
  uint64_t addresses_[kRowsPerTile];
};

}  // namespace numen
