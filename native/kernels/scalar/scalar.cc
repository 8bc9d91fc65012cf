#include "kernels/code_block.h"
#include "kernels/products.h"
#include "kernels/vector_loops.h"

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
  static const Kernels kernels{"scalar",
                               crc32ByTable,
                               crc32cByTable,
                               findEdges,
                               sumBitmaps,
                               loops::stepBitmap,
                               loops::markNear,
                               loops::addScaled,
                               markAtLeast,
                               {multiplyFloatsScalar, multiplyBytesScalar, multiplyBitsScalar},
                               unpackUnits,
                               boundCodesScalar,
                               loops::sumRows<float>,
                               loops::sumRows<int8_t>};
  return kernels;
}

}  // namespace numen
