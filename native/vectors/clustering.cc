#include "vectors/clustering.h"

#include <algorithm>
#include <cmath>

#include "platform/parallel.h"
#include "vectors/rotation.h"

namespace numen {
namespace {

constexpr size_t kPointsPerTask = 64;

class Centres {
 public:
  Centres(size_t count, size_t width) : rows(count * (width + sizeof(float))), width_(width), scales_(count) {
    for (size_t at = 0; at < count; at++) pointers_.push_back(&rows[at * (width + sizeof(float))]);
  }

  void set(size_t cluster, std::span<const float> direction) {
    auto* bytes = reinterpret_cast<int8_t*>(&rows[cluster * (width_ + sizeof(float))]);
    roundToBytes(direction, bytes);
    int64_t squares = 0;
    for (size_t at = 0; at < width_; at++) squares += bytes[at] * bytes[at];
    scales_[cluster] = squares > 0 ? static_cast<float>(1 / std::sqrt(static_cast<double>(squares))) : 0;
    std::memcpy(bytes + width_, &scales_[cluster], sizeof(float));
  }

  // For each point, the first of the centres that are nearest by angle.
  std::vector<uint32_t> nearestTo(const Kernels& kernels, std::span<const int8_t> points, size_t threads) const {
    std::vector<uint32_t> nearest(points.size() / width_);
    runInParallel((nearest.size() + kPointsPerTask - 1) / kPointsPerTask, threads, [&](size_t task) {
      const size_t first = task * kPointsPerTask, count = std::min(kPointsPerTask, nearest.size() - first);
      std::vector<float> products(count * scales_.size());
      const auto* queries = reinterpret_cast<const uint8_t*>(&points[first * width_]);
      kernels.multiply[Precision::kInt8]({pointers_, queries, count, width_, width_, products.data()});
      for (size_t point = 0; point < count; point++) nearest[first + point] = bestOf(&products[point * scales_.size()]);
    });
    return nearest;
  }

  std::vector<uint8_t> rows;

 private:
  uint32_t bestOf(const float* products) const {
    uint32_t best = 0;
    float most = -INFINITY;
    for (uint32_t cluster = 0; cluster < scales_.size(); cluster++) {
      if (const float score = products[cluster] * scales_[cluster]; score > most) [[unlikely]] {
        most = score;
        best = cluster;
      }
    }
    return best;
  }

  size_t width_;
  std::vector<float> scales_;
  std::vector<const uint8_t*> pointers_;
};

// One point from each of `wanted` equal stretches of them, at a random place in it.
std::vector<int8_t> sampleOf(std::span<const int8_t> points, size_t width, size_t wanted, uint32_t round) {
  const size_t count = points.size() / width;
  std::vector<int8_t> sample(wanted * width);
  for (uint32_t at = 0; at < wanted; at++) {
    const size_t point = at * count / wanted + (scrambled(at) % kSegmentCapacity + round) % (count / wanted);
    std::memcpy(&sample[at * width], &points[point * width], width);
  }
  return sample;
}

}  // namespace

Clustering clusterPoints(const Kernels& kernels, std::span<const int8_t> points, size_t width, size_t threads) {
  const size_t count = points.size() / width / kVectorsPerCluster;
  Centres centres(count, width);
  const auto firsts = sampleOf(points, width, count, 0);
  std::vector<float> sums(firsts.begin(), firsts.end());
  const auto moveCentres = [&] {
    for (size_t cluster = 0; cluster < count; cluster++)
      centres.set(cluster, std::span(sums).subspan(cluster * width, width));
  };
  moveCentres();
  for (uint32_t round = 0; round < kTrainingRounds; round++) {
    const auto sample = sampleOf(points, width, count * kSamplesPerCluster, round);
    const auto nearest = centres.nearestTo(kernels, sample, threads);
    for (float& sum : sums) sum /= 2;
    for (size_t point = 0; point < nearest.size(); point++) {
      float* __restrict sum = &sums[nearest[point] * width];
      const int8_t* __restrict values = &sample[point * width];
      for (size_t at = 0; at < width; at++) sum[at] += values[at];
    }
    moveCentres();
  }
  auto clusterOf = centres.nearestTo(kernels, points, threads);
  return {std::move(centres.rows), std::move(clusterOf)};
}

}  // namespace numen
