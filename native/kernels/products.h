// The dot products of vectors, for each precision and instruction set.
#pragma once

#include <bit>

#include "kernels/kernels.h"

namespace numen {

// Fills the products one at a time, with `dot(row, query, length)`.
template <typename Dot>
void multiplyEach(const Tile& tile, Dot dot) {
  float* out = tile.products;
  for (size_t query = 0; query < tile.queryCount; query++) {
    for (const uint8_t* row : tile.rows)
      *out++ = static_cast<float>(dot(row, tile.queries + query * tile.stride, tile.length));
  }
}

inline size_t countSharedBits(const uint8_t* a, const uint8_t* b, size_t length) {
  size_t count = 0;
  for (size_t at = 0; at < length; at += 8)
    count += std::popcount(loadUnaligned<uint64_t>(a + at) & loadUnaligned<uint64_t>(b + at));
  return count;
}

void multiplyFloatsScalar(const Tile& tile);
void multiplyBytesScalar(const Tile& tile);
void multiplyBitsScalar(const Tile& tile);
void multiplyFloatsAvx2(const Tile& tile);
void multiplyBytesAvx2(const Tile& tile);
void multiplyBitsAvx2(const Tile& tile);

}  // namespace numen
