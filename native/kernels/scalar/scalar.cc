#include "kernels/code_block.h"
#include "kernels/products.h"
#include "kernels/steps.h"

namespace numen {
namespace {

size_t findEdges(const uint8_t* text, size_t size, const AsciiSet& separators, bool& inPiece, uint32_t base,
                 uint32_t* edges) {
  size_t count = 0;
  bool before = inPiece;
  for (size_t at = 0; at < size; at++) {
    const bool now = !separators.has(text[at]);
    edges[count] = base + static_cast<uint32_t>(at);
    count += now != before;
    before = now;
  }
  inPiece = before;
  return count;
}

void sumBitmaps(int32_t* sums, std::span<const WeightedBitmap> bitmaps, size_t blocks) {
  std::fill_n(sums, blocks * kBlock, 0);
  for (const WeightedBitmap bitmap : bitmaps) {
    forEachBit(bitmap.bits, blocks, [&](uint32_t document) {
      sums[document] = static_cast<int32_t>(static_cast<uint32_t>(sums[document]) + bitmap.value);
    });
  }
}

void stepBitmap(int32_t* cells, const uint8_t* bits, size_t blocks, const BoundSteps& steps) {
  forEachBit(bits, blocks, [cells, steps](uint32_t document) { cells[document] = stepCell(cells[document], steps); });
}

void addScaled(const Scaling& scaling) {
  auto [cells, scales, mask, totals, peaks, blocks, base, factor, leastCell, first] = scaling;
  for (size_t block = 0; block < blocks; block++, cells += kBlock, scales += kBlock, totals += kBlock) {
    int32_t most = 0;
    for (size_t i = 0; i < kBlock; i++) most = std::max(most, cells[i]);
    if (most < leastCell) {
      std::fill_n(cells, kBlock, 0);
      peaks[block] = 0;
      continue;
    }
    float sums[kBlock];
    for (size_t i = 0; i < kBlock; i++) sums[i] = (static_cast<float>(cells[i]) + base) * scales[i] * factor;
    for (size_t i = 0; i < kBlock && !first; i++) sums[i] += totals[i];
    for (uint32_t barred = mask ? ~mask[block] : 0; barred != 0; barred &= barred - 1)
      sums[std::countr_zero(barred)] = 0;
    // Floats that are not negative order as their bits do, and an integer maximum needs no care for NaN.
    int32_t peak = 0;
    for (size_t i = 0; i < kBlock; i++) peak = std::max(peak, std::bit_cast<int32_t>(sums[i]));
    peaks[block] = std::bit_cast<float>(peak);
    std::copy_n(sums, kBlock, totals);
    std::fill_n(cells, kBlock, 0);
  }
}

uint32_t markAtLeast(const float* block, float threshold) {
  uint32_t marks = 0;
  for (size_t i = 0; i < kBlock; i++) marks |= uint32_t{block[i] >= threshold} << i;
  return marks;
}

const uint8_t* unpackUnits(std::span<const uint8_t> widths, const uint8_t* bytes, const uint8_t* end, uint16_t* units) {
  for (const uint8_t eight : widths) {
    if (bytes > end) return nullptr;
    for (uint32_t unit = 0; unit < 8; unit++) {
      const uint32_t isWide = eight >> unit & 1;
      *units++ = static_cast<uint16_t>((bytes[0] | bytes[1] * isWide << 8) + kFirstWord);
      bytes += 1 + isWide;
    }
  }
  return bytes;
}

}  // namespace

const Kernels& scalarKernels() {
  static const Kernels kernels{
      "scalar",    crc32ByTable,    crc32cByTable,
      findEdges,   sumBitmaps,      stepBitmap,
      addScaled,   markAtLeast,     {multiplyFloatsScalar, multiplyBytesScalar, multiplyBitsScalar},
      unpackUnits, boundCodesScalar};
  return kernels;
}

}  // namespace numen
