// Loops that compilers turn into vector instructions. Each kernel inlines them, and so has them in its own instruction
// set.
#pragma once

#include <array>

#include "kernels/steps.h"

namespace numen::loops {

inline constexpr auto kLaneBits = [] {
  std::array<uint32_t, kBlock> bits{};
  for (size_t lane = 0; lane < kBlock; lane++) bits[lane] = 1u << lane;
  return bits;
}();

NUMEN_INLINE inline uint16_t* stepBitmap(const Stepping& given, const uint8_t* bits, size_t blocks, uint16_t* noted) {
  const Stepping stepping = given;
  for (size_t block = 0; block < blocks; block++) {
    const uint32_t word = bits ? loadUnaligned<uint32_t>(bits + block * 4) : ~0u;
    // A copy, which the cells cannot overlap.
    const auto levels = loadUnaligned<std::array<uint8_t, kBlock>>(stepping.levels + block * kBlock);
    uint32_t* const cells = stepping.cells + block * kBlock;
    uint32_t marks = 0;
    for (size_t lane = 0; lane < kBlock; lane++) {
      const uint32_t isHeld = -static_cast<uint32_t>((word & kLaneBits[lane]) != 0);
      const auto [cell, isNoted] = stepCell(stepping, cells[lane], levels[lane]);
      cells[lane] ^= (cells[lane] ^ cell) & isHeld;
      marks |= kLaneBits[lane] & -static_cast<uint32_t>(isNoted);
    }
    for (marks &= word; marks != 0; marks &= marks - 1)
      *noted++ = static_cast<uint16_t>(block * kBlock + std::countr_zero(marks));
  }
  return noted;
}

NUMEN_INLINE inline void markNear(const uint32_t* signatures, size_t blocks, uint32_t own, uint32_t edits,
                                  uint32_t* marks) {
  constexpr uint32_t kLetters = (1 << kSignatureLetters) - 1;
  const auto beyondEdits = [second = edits - 1](uint32_t bits) {
    bits &= bits - 1;
    return bits & (bits - second);
  };
  const uint32_t shortest = (own >> kSignatureLetters) - edits;
  for (size_t block = 0; block < blocks; block++, signatures += kBlock) {
    uint32_t found = 0;
    for (size_t lane = 0; lane < kBlock; lane++) {
      const uint32_t other = signatures[lane];
      const uint32_t faults = beyondEdits(own & ~other & kLetters) | beyondEdits(other & ~own & kLetters);
      const bool isNear = (faults == 0) & ((other >> kSignatureLetters) - shortest <= 2 * edits);
      found |= kLaneBits[lane] & -static_cast<uint32_t>(isNear);
    }
    marks[block] = found;
  }
}

// Adds so many rows in one pass, which saves loading and storing the sum for each.
template <size_t kRows, typename Value>
NUMEN_INLINE inline void addRows(const RowSum<Value>& given, size_t first) {
  const Value* rows[kRows];
  float weights[kRows];
  for (size_t row = 0; row < kRows; row++) {
    rows[row] = given.table + given.rows[first + row] * given.width;
    weights[row] = given.weights[first + row];
  }
  float* __restrict const sums = given.sum;
  for (size_t column = 0, width = given.width; column < width; column++) {
    float sum = sums[column];
    for (size_t row = 0; row < kRows; row++) sum += weights[row] * static_cast<float>(rows[row][column]);
    sums[column] = sum;
  }
}

template <typename Value>
NUMEN_INLINE inline void sumRows(const RowSum<Value>& given) {
  std::memset(given.sum, 0, given.width * sizeof(float));
  size_t first = 0;
  for (; first + 4 <= given.rows.size(); first += 4) addRows<4>(given, first);
  for (; first < given.rows.size(); first++) addRows<1>(given, first);
}

NUMEN_INLINE inline void addScaled(const Scaling& scaling) {
  auto [cells, scales, mask, totals, peaks, blocks, factor, first] = scaling;
  const int32_t kept = first ? 0 : -1;
  for (size_t block = 0; block < blocks; block++, cells += kBlock, scales += kBlock, totals += kBlock) {
    const uint32_t word = mask ? mask[block] : ~0u;
    int32_t sums[kBlock], peak = 0;
    for (size_t lane = 0; lane < kBlock; lane++) {
      const auto before = std::bit_cast<float>(std::bit_cast<int32_t>(totals[lane]) & kept);
      const float sum = before + static_cast<float>(cells[lane]) * scales[lane] * factor;
      sums[lane] = std::bit_cast<int32_t>(sum) & -static_cast<int32_t>((word & kLaneBits[lane]) != 0);
      // Floats that are not negative order as their bits do, and an integer maximum needs no care for NaN.
      peak = std::max(peak, sums[lane]);
    }
    peaks[block] = std::bit_cast<float>(peak);
    std::memcpy(totals, sums, sizeof sums);
  }
}

}  // namespace numen::loops

// Defines `useVectorLoops(table)`, which gives a kernel those loops under its target.
#define NUMEN_VECTOR_LOOPS(target)                                                                                 \
  target uint16_t* stepBitmap(const Stepping& stepping, const uint8_t* bits, size_t blocks, uint16_t* noted) {     \
    return loops::stepBitmap(stepping, bits, blocks, noted);                                                       \
  }                                                                                                                \
  target void markNear(const uint32_t* signatures, size_t blocks, uint32_t own, uint32_t edits, uint32_t* marks) { \
    loops::markNear(signatures, blocks, own, edits, marks);                                                        \
  }                                                                                                                \
  target void addScaled(const Scaling& scaling) { loops::addScaled(scaling); }                                     \
  target void sumFloatRows(const RowSum<float>& sum) { loops::sumRows(sum); }                                      \
  target void sumByteRows(const RowSum<int8_t>& sum) { loops::sumRows(sum); }                                      \
  void useVectorLoops(Kernels& table) {                                                                            \
    table.stepBitmap = stepBitmap;                                                                                 \
    table.markNear = markNear;                                                                                     \
    table.sumFloatRows = sumFloatRows;                                                                             \
    table.sumByteRows = sumByteRows;                                                                               \
    table.addScaled = addScaled;                                                                                   \
  }
