#include "search/vector_scan.h"

#include <cmath>

#include "platform/parallel.h"

namespace numen {
namespace {

// Rows that meet all the queries before the scan moves on, so that each is fetched from memory once.
constexpr uint32_t kRowsPerTile = 64;
// Comparing fewer bytes than this does not repay starting a thread.
constexpr size_t kBytesPerThread = 8 << 20;

class Scan {
 public:
  Scan(const Kernels& kernels, const VectorQueries& queries)
      : tops(queries.rows.size() / queries.rowBytes, TopHits(queries.limit, -INFINITY)),
        kernels_(kernels),
        queries_(queries),
        products_(tops.size() * kRowsPerTile) {}

  void run(const SegmentReader& segment, uint64_t firstAddress, const Bitmap& mask, uint32_t first, uint32_t end) {
    for (uint32_t document = first; document < end; document++) {
      if (!mask.empty() && !hasBit(mask, document)) continue;
      const auto row = segment.vectorOf(document);
      if (row.size() != queries_.rowBytes) segment.pages().fail("its vectors have another size");
      rows_[count_] = row.data();
      addresses_[count_++] = firstAddress + document;
      if (count_ == kRowsPerTile) scoreTile();
    }
    scoreTile();
  }

  std::vector<TopHits> tops;

 private:
  void scoreTile() {
    const bool isScaled = queries_.precision != Precision::kFloat32;
    const size_t stride = queries_.rowBytes, length = stride - (isScaled ? sizeof(float) : 0);
    kernels_.multiply[queries_.precision](
        {{rows_, count_}, queries_.rows.data(), tops.size(), stride, length, products_.data()});
    for (size_t query = 0; query < tops.size(); query++) {
      float* products = products_.data() + query * count_;
      if (isScaled) {
        const auto scale = loadUnaligned<float>(queries_.rows.data() + query * stride + length);
        for (size_t row = 0; row < count_; row++) products[row] *= scale * loadUnaligned<float>(rows_[row] + length);
      }
      for (size_t row = 0; row < count_; row++) tops[query].offer(addresses_[row], products[row]);
    }
    count_ = 0;
  }

  const Kernels& kernels_;
  const VectorQueries& queries_;
  std::vector<float> products_;
  const uint8_t* rows_[kRowsPerTile] = {};
  uint64_t addresses_[kRowsPerTile] = {};
  size_t count_ = 0;
};

}  // namespace

std::vector<std::vector<Hit>> scanVectors(const Kernels& kernels,
                                          std::span<const std::shared_ptr<SegmentReader>> segments,
                                          std::span<const Bitmap> masks, const VectorQueries& queries, size_t threads) {
  size_t work = 0;
  for (const auto& segment : segments) work += segment->documentCount() * queries.rows.size();
  threads = std::max<size_t>(1, std::min(threads, work / kBytesPerThread));
  std::vector<Scan> scans(threads, Scan(kernels, queries));
  runInParallel(threads, threads, [&](size_t share) {
    for (size_t position = 0; position < segments.size(); position++) {
      const auto boundary = [&](size_t at) {
        return static_cast<uint32_t>(segments[position]->documentCount() * at / threads);
      };
      scans[share].run(*segments[position], position * kSegmentCapacity, masks[position], boundary(share),
                       boundary(share + 1));
    }
  });
  std::vector<std::vector<Hit>> results;
  for (size_t query = 0; query < scans[0].tops.size(); query++) {
    TopHits& top = scans[0].tops[query];
    for (size_t share = 1; share < threads; share++) {
      for (const Hit& hit : std::move(scans[share].tops[query]).ranked()) top.offer(hit.address, hit.score);
    }
    results.push_back(std::move(top).ranked());
  }
  return results;
}

}  // namespace numen
