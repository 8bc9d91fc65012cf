// Small steps that several kernels inline.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/kernels.h"
#include "segment/format.generated.h"

namespace numen {

inline constexpr int32_t kTagMask = kMaxTerms;
// Stands for the most that any field can score, so a sum may stop there and still be a bound.
inline constexpr int32_t kCellLimit = 1 << 29;

inline int32_t stepCell(int32_t cell, const BoundSteps& steps) {
  // A lookup, not a condition: which case holds is as good as random.
  const auto gap = static_cast<uint32_t>(steps.tag - (cell & kTagMask));
  return std::min(cell + static_cast<int32_t>(gap) + steps.byGap[std::min(gap, 2u)], kCellLimit | steps.tag);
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
void forEachBit(const uint8_t* bits, size_t blocks, Visit visit) {
  for (size_t block = 0; block < blocks; block++) {
    for (auto word = loadUnaligned<uint32_t>(bits + block * 4); word != 0; word &= word - 1) {
      visit(static_cast<uint32_t>(block * kBlock + std::countr_zero(word)));
    }
  }
}

}  // namespace numen
