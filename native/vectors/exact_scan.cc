#include "vectors/exact_scan.h"

#include <bit>

#include "kernels/products.h"

namespace numen {

namespace {

// Long rows are read a slice at a time. An odd number of slices and a few lines apart, those of different queries fall
// into different cache sets.
size_t spreadStride(size_t rowBytes) {
  if (rowBytes <= kSlice) return VectorSpace::inWholeSteps(rowBytes);
  return ((rowBytes + kSlice - 1) / kSlice | 1) * kSlice + 5 * kVectorStep;
}

}  // namespace

ExactScan::ExactScan(const Profile& profile, const uint8_t* queries, std::span<TopHits> tops)
    : profile_(profile),
      tops_(tops),
      stride_(profile.vectors.rowBytes()),
      queryStride_(spreadStride(stride_)),
      room_(tops.size() * queryStride_ + kVectorStep),
      products_(tops.size() * kRowsPerTile + kBlock) {
  uint8_t* aligned = room_.data() + (kVectorStep - reinterpret_cast<uintptr_t>(room_.data()) % kVectorStep);
  for (size_t query = 0; query < tops.size(); query++)
    std::copy_n(queries + query * stride_, stride_, aligned + query * queryStride_);
  queries_ = aligned;
}

void ExactScan::flush() {
  if (count_ == 0) return;
  const VectorSpace& space = profile_.vectors;
  const size_t length = space.valueBytes();
  profile_.kernels->multiply[space.precision](
      {{rows_, count_}, queries_, tops_.size(), queryStride_, length, products_.data()});
  for (size_t query = 0; query < tops_.size(); query++) {
    float* products = products_.data() + query * count_;
    if (space.isScaled()) {
      const auto scale = loadUnaligned<float>(queries_ + query * queryStride_ + length);
      for (size_t row = 0; row < count_; row++) products[row] *= scale * loadUnaligned<float>(rows_[row] + length);
    }
    for (size_t first = 0; first < count_; first += kBlock) {
      uint32_t marks = profile_.kernels->markAtLeast(products + first, tops_[query].threshold());
      for (size_t row; marks != 0 && (row = first + std::countr_zero(marks)) < count_; marks &= marks - 1)
        tops_[query].offer(addresses_[row], products[row]);
    }
  }
  count_ = 0;
}

}  // namespace numen
