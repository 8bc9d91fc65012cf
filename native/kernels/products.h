// The dot products of vectors, for each precision and instruction set.
#pragma once

#include <algorithm>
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

// Four rows of a tile. Where it has fewer left, its last stands in for the rest.
struct FourRows {
  FourRows(const Tile& tile, size_t first) : count(tile.rows.size() - std::min(first, tile.rows.size())) {
    for (size_t row = 0; row < 4; row++) rows[row] = tile.rows[std::min(first + row, tile.rows.size() - 1)];
  }

  // Writes the products of the rows that there are, or adds them to what is there.
  NUMEN_INLINE void put(const float (&products)[4], bool adds, float* to) const {
    if (count >= 4 && !adds) return void(std::memcpy(to, products, sizeof products));
    if (count >= 4) {
      for (size_t row = 0; row < 4; row++) to[row] += products[row];
      return;
    }
    for (size_t row = 0; row < count; row++) to[row] = adds ? to[row] + products[row] : products[row];
  }

  // Gives where it stopped.
  NUMEN_INLINE size_t prefetch(size_t from, size_t to) const {
    for (; from < to; from += 64) {
      for (const uint8_t* row : rows) prefetchForLater(row + from);
    }
    return from;
  }

  // How many rows the tile has from the first of these on.
  size_t count;
  const uint8_t* rows[4];
};

// In bytes: a few rows of this length stay in the first-level cache while queries pass over them.
inline constexpr size_t kSlice = 4096;

// Fills the products with `addSlice(tile, firstRow, from, to)`, which takes four rows. The order of the loops
// changes what stays in the cache, and never the order in which one product is summed.
template <typename AddSlice, typename Dot>
void multiplyInSlices(const Tile& tile, AddSlice addSlice, Dot dot) {
  // The slices of this many queries stay in the second-level cache.
  const size_t queriesAtOnce = 12 * (4 * kSlice / std::min(tile.length, kSlice));
  // A few queries wait on memory. Short rows then go one by one, since several at once hide from the CPU that it is
  // reading in order.
  if (tile.queryCount < 3 && tile.length <= kSlice) return multiplyEach(tile, dot);
  if (tile.queryCount < 3) {
    for (size_t row = 0; row < tile.rows.size(); row += 4) {
      for (size_t from = 0; from < tile.length; from += kSlice)
        addSlice(tile, row, from, std::min(tile.length, from + kSlice));
    }
    return;
  }
  for (size_t from = 0; from < tile.length; from += kSlice) {
    for (size_t first = 0; first < tile.queryCount; first += queriesAtOnce) {
      const Tile part{tile.rows,
                      tile.queries + first * tile.stride,
                      std::min(queriesAtOnce, tile.queryCount - first),
                      tile.stride,
                      tile.length,
                      tile.products + first * tile.rows.size()};
      for (size_t row = 0; row < tile.rows.size(); row += 4)
        addSlice(part, row, from, std::min(tile.length, from + kSlice));
    }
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
