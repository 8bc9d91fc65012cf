// Mirrors src/engine/fallback/vectors/codes.ts, which explains it.
#include <cmath>

#include "kernels/code_block.h"
#include "platform/error.h"
#include "platform/parallel.h"
#include "vectors/clustering.h"
#include "vectors/rotation.h"
#include "vectors/vector_sections.h"

namespace numen {
namespace {

// Writes one vector into its place in a block, and gives its length.
float writeCode(std::span<const float> vector, const uint8_t* centreRow, uint16_t document, uint8_t* block,
                size_t place) {
  const size_t width = vector.size();
  const auto* centre = reinterpret_cast<const int8_t*>(centreRow);
  const double scale = loadUnaligned<float>(centreRow + width);
  double product = 0, squares = 0;
  for (size_t at = 0; at < width; at++) {
    product += double{vector[at]} * centre[at];
    squares += double{vector[at]} * vector[at];
  }
  const double along = product * scale, step = along * scale;
  double restSquares = 0, restSize = 0;
  int32_t signedCentre = 0;
  for (size_t group = 0; group < width / 4; group++) {
    uint32_t code = 0;
    for (size_t bit = 0, at = group * 4; bit < 4; bit++, at++) {
      const double rest = vector[at] - step * centre[at];
      const int32_t isPositive = rest > 0;
      restSquares += rest * rest;
      restSize += std::abs(rest);
      signedCentre += (2 * isPositive - 1) * centre[at];
      code |= isPositive << bit;
    }
    block[group * 16 + place % 16] |= static_cast<uint8_t>(code << place / 16 * 4);
  }
  const double spread = restSize > 0 ? restSquares / restSize : 0;
  const float factors[] = {static_cast<float>(along - spread * signedCentre * scale), static_cast<float>(spread)};
  const CodeBlock layout{width};
  std::memcpy(block + layout.alongs() + 4 * place, &factors[0], 4);
  std::memcpy(block + layout.spreads() + 4 * place, &factors[1], 4);
  std::memcpy(block + layout.documents() + 2 * place, &document, 2);
  return static_cast<float>(std::sqrt(squares));
}

}  // namespace

VectorCodes writeCodes(const Kernels& kernels, const VectorSpace& space, const Corpus& corpus, size_t threads) {
  const size_t count = corpus.documentCount, width = space.width(), rowBytes = space.rowBytes();
  if (!space.isApproximate || count < kVectorsPerCluster) return {};
  if (corpus.vectors.size() != count * rowBytes) throwCorrupt("A segment", "its vectors have another size");
  threads = std::min(threads, count / kVectorsPerCluster);

  Growing<int8_t> points(count * width);
  runInParallel(threads, threads, [&](size_t share) {
    Rotation rotation(space);
    for (size_t document = count * share / threads; document < count * (share + 1) / threads; document++)
      roundToBytes(rotation.of(&corpus.vectors[document * rowBytes]), &points[document * width]);
  });
  Clustering clustering = clusterPoints(kernels, points.view(), width, threads);
  points = {};

  std::vector<std::vector<uint16_t>> members(count / kVectorsPerCluster);
  for (size_t document = 0; document < count; document++)
    members[clustering.clusterOf[document]].push_back(static_cast<uint16_t>(document));
  VectorCodes codes{std::move(clustering.centres), {}, {}};
  uint32_t blockCount = 0;
  for (const auto& documents : members) {
    codes.clusters.push_back({blockCount, static_cast<uint32_t>(documents.size()), 0});
    blockCount += static_cast<uint32_t>((documents.size() + kCodeBlock - 1) / kCodeBlock);
  }
  const size_t blockBytes = CodeBlock{width}.bytes();
  codes.blocks.assign(blockCount * blockBytes, 0);
  runInParallel(threads, threads, [&](size_t share) {
    Rotation rotation(space);
    for (size_t number = share; number < members.size(); number += threads) {
      Cluster& cluster = codes.clusters[number];
      for (size_t at = 0; at < cluster.size; at++) {
        const uint16_t document = members[number][at];
        const float length =
            writeCode(rotation.of(&corpus.vectors[document * rowBytes]), &codes.centres[number * (width + 4)], document,
                      &codes.blocks[(cluster.firstBlock + at / kCodeBlock) * blockBytes], at % kCodeBlock);
        cluster.longest = std::max(cluster.longest, length);
      }
    }
  });
  return codes;
}

}  // namespace numen
