// Small steps that several kernels inline.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/kernels.h"
#include "segment/format.generated.h"

namespace numen {

// A cell has a tag in its high bits, and a bound below.
inline constexpr uint32_t kBoundBits = 20, kLastTag = ~0u >> kBoundBits;
// It is above the most that any document can score, so a sum may stop there and still be a bound.
inline constexpr int32_t kMostBound = (1 << kBoundBits) - 1;

// The level that leaves a step as it is.
inline constexpr uint32_t kWholeLevel = 256;

NUMEN_INLINE inline uint32_t scaled(uint32_t step, uint32_t level) {
  return (step * level + kWholeLevel - 1) / kWholeLevel;
}

struct SteppedCell {
  uint32_t cell;
  bool isNoted;
};

// Which case holds is as good as random, so this has masks in place of branches.
NUMEN_INLINE inline SteppedCell stepCell(const Stepping& stepping, uint32_t cell, uint32_t level) {
  const auto from = [tag = static_cast<int32_t>(cell >> kBoundBits)](uint32_t first) {
    return -static_cast<uint32_t>(tag >= static_cast<int32_t>(first));
  };
  const uint32_t step = stepping.fresh + ((stepping.paired - stepping.fresh) & from(stepping.pairing)) +
                        ((stepping.again - stepping.paired) & from(stepping.own));
  const auto before = static_cast<int32_t>(cell & kMostBound & from(stepping.oldest));
  const int32_t after = std::min(before + static_cast<int32_t>(scaled(step, level)), kMostBound);
  const auto least = static_cast<int32_t>(stepping.least);
  return {stepping.own << kBoundBits | static_cast<uint32_t>(after), ((after >= least) & (before < least)) != 0};
}

// Writes the edges of 64 bytes, given a bit for each byte that belongs to a piece. Writing eight at a time, past the
// end if need be, spares the branch predictor a loop of unknown length.
inline size_t writeEdges(uint64_t pieces, bool& inPiece, uint32_t base, uint32_t* edges) {
  uint64_t changes = pieces ^ (pieces << 1 | uint64_t{inPiece});
  inPiece = pieces >> 63;
  const size_t count = std::popcount(changes);
  for (size_t written = 0; written < 24 || written < count; written += 8) {
    for (size_t i = 0; i < 8; i++, changes &= changes - 1) edges[written + i] = base + std::countr_zero(changes);
  }
  return count;
}

template <typename Visit>
NUMEN_INLINE inline void forEachBit(const uint8_t* bits, size_t blocks, Visit visit) {
  for (size_t block = 0; block < blocks; block++) {
    for (auto word = loadUnaligned<uint32_t>(bits + block * 4); word != 0; word &= word - 1) {
      visit(static_cast<uint32_t>(block * kBlock + std::countr_zero(word)));
    }
  }
}

}  // namespace numen
