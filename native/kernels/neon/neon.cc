#include "kernels/code_block.h"
#include "kernels/products.h"
#include "kernels/steps.h"
#include "kernels/unit_shuffles.h"

#ifdef NUMEN_ARM
#include <arm_acle.h>
#include <arm_neon.h>

// Every arm64 CPU has NEON, but the first ones may lack the CRC instructions.
#ifdef __clang__
#define NUMEN_CRC NUMEN_TARGET("crc")
#define NUMEN_CRC_STEP(name) __builtin_arm_##name
#else
#define NUMEN_CRC NUMEN_TARGET("+crc")
#define NUMEN_CRC_STEP(name) __##name
#endif

namespace numen {
namespace {

NUMEN_CRC uint32_t crc32c(const uint8_t* bytes, size_t size) {
  uint32_t crc = ~0u;
  for (; size >= 8; bytes += 8, size -= 8) crc = NUMEN_CRC_STEP(crc32cd)(crc, loadUnaligned<uint64_t>(bytes));
  if (size & 4) crc = NUMEN_CRC_STEP(crc32cw)(crc, loadUnaligned<uint32_t>(bytes));
  for (size_t at = size & 4; at < size; at++) crc = NUMEN_CRC_STEP(crc32cb)(crc, bytes[at]);
  return ~crc;
}

NUMEN_CRC uint32_t crc32(const uint8_t* bytes, size_t size) {
  uint32_t crc = ~0u;
  for (; size >= 8; bytes += 8, size -= 8) crc = NUMEN_CRC_STEP(crc32d)(crc, loadUnaligned<uint64_t>(bytes));
  if (size & 4) crc = NUMEN_CRC_STEP(crc32w)(crc, loadUnaligned<uint32_t>(bytes));
  for (size_t at = size & 4; at < size; at++) crc = NUMEN_CRC_STEP(crc32b)(crc, bytes[at]);
  return ~crc;
}

size_t findEdges(const uint8_t* text, size_t size, const AsciiSet& separators, bool& inPiece, uint32_t base,
                 uint32_t* edges) {
  const uint8x16_t rows = vld1q_u8(separators.rows);
  const uint8x8_t powers = vcreate_u8(0x8040201008040201);
  const uint8x16_t bitOfHighHalf = vcombine_u8(powers, vdup_n_u8(0)), bitOfLane = vcombine_u8(powers, powers);
  const auto separatorBits = [&](const uint8_t* from) {
    const uint8x16_t bytes = vld1q_u8(from);
    const uint8x16_t row = vqtbl1q_u8(rows, vandq_u8(bytes, vdupq_n_u8(15)));
    return vandq_u8(vtstq_u8(row, vqtbl1q_u8(bitOfHighHalf, vshrq_n_u8(bytes, 4))), bitOfLane);
  };
  size_t count = 0;
  for (size_t at = 0; at < size; at += 64) {
    // Three rounds of adding neighbours gather each eight lanes' bits into a byte.
    const uint8x16_t fours = vpaddq_u8(vpaddq_u8(separatorBits(text + at), separatorBits(text + at + 16)),
                                       vpaddq_u8(separatorBits(text + at + 32), separatorBits(text + at + 48)));
    const uint64_t pieces = ~vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
    count += writeEdges(pieces, inPiece, base + static_cast<uint32_t>(at), edges + count);
  }
  return count;
}

// The bits of four lanes, of the 32 of a block.
uint32x4_t bitsOf(size_t part) {
  constexpr uint32_t kFirst[4] = {1, 2, 4, 8};
  return vshlq_u32(vld1q_u32(kFirst), vdupq_n_s32(static_cast<int32_t>(part * 4)));
}

void sumBitmaps(int32_t* sums, std::span<const WeightedBitmap> bitmaps, size_t blocks) {
  for (size_t block = 0; block < blocks; block++) {
    uint32x4_t totals[8] = {};
    for (const WeightedBitmap& bitmap : bitmaps) {
      const uint32x4_t word = vdupq_n_u32(loadUnaligned<uint32_t>(bitmap.bits + block * 4));
      const uint32x4_t value = vdupq_n_u32(static_cast<uint32_t>(bitmap.value));
      for (size_t part = 0; part < 8; part++)
        totals[part] = vaddq_u32(totals[part], vandq_u32(vtstq_u32(word, bitsOf(part)), value));
    }
    std::memcpy(sums + block * kBlock, totals, sizeof totals);
  }
}

uint32_t markAtLeast(const float* block, float threshold) {
  uint32x4_t marks = vdupq_n_u32(0);
  for (size_t part = 0; part < 8; part++)
    marks = vorrq_u32(marks, vandq_u32(vcgeq_f32(vld1q_f32(block + part * 4), vdupq_n_f32(threshold)), bitsOf(part)));
  return vaddvq_u32(marks);
}

float dotFloats(const uint8_t* a, const uint8_t* b, size_t length) {
  float32x4_t sums[4] = {};
  for (size_t at = 0; at < length; at += sizeof sums) {
    for (size_t part = 0; part < 4; part++) {
      sums[part] = vfmaq_f32(sums[part], loadUnaligned<float32x4_t>(a + at + part * 16),
                             loadUnaligned<float32x4_t>(b + at + part * 16));
    }
  }
  return vaddvq_f32(vaddq_f32(vaddq_f32(sums[0], sums[1]), vaddq_f32(sums[2], sums[3])));
}

int64_t dotBytes(const uint8_t* a, const uint8_t* b, size_t length) {
  int64x2_t total = vdupq_n_s64(0);
  for (size_t at = 0; at < length; at += kVectorStep) {
    int32x4_t sums = vdupq_n_s32(0);
    for (size_t part = at; part < at + kVectorStep; part += 16) {
      const auto left = loadUnaligned<int8x16_t>(a + part), right = loadUnaligned<int8x16_t>(b + part);
      // Two products fit 16 bits, since no value is -128.
      sums = vpadalq_s16(sums, vmlal_high_s8(vmull_s8(vget_low_s8(left), vget_low_s8(right)), left, right));
    }
    total = vpadalq_s32(total, sums);
  }
  return vaddvq_s64(total);
}

uint32_t dotBits(const uint8_t* a, const uint8_t* b, size_t length) {
  uint32x4_t total = vdupq_n_u32(0);
  for (size_t at = 0; at < length; at += kVectorStep) {
    uint8x16_t counts = vdupq_n_u8(0);
    for (size_t part = at; part < at + kVectorStep; part += 16)
      counts = vaddq_u8(counts, vcntq_u8(vandq_u8(vld1q_u8(a + part), vld1q_u8(b + part))));
    total = vpadalq_u16(total, vpaddlq_u8(counts));
  }
  return vaddvq_u32(total);
}

const uint8_t* unpackUnits(std::span<const uint8_t> widths, const uint8_t* bytes, const uint8_t* end, uint16_t* units) {
  for (const uint8_t eight : widths) {
    if (bytes > end) return nullptr;
    const uint8x16_t spread = vqtbl1q_u8(vld1q_u8(bytes), vld1q_u8(kUnitShuffles[eight].data()));
    vst1q_u16(units, vaddq_u16(vreinterpretq_u16_u8(spread), vdupq_n_u16(kFirstWord)));
    units += 8;
    bytes += 8 + std::popcount(eight);
  }
  return bytes;
}

void boundCodes(const CodeQuery& query, const uint8_t* block, float* bounds) {
  uint16x8_t totals[4] = {vdupq_n_u16(0), vdupq_n_u16(0), vdupq_n_u16(0), vdupq_n_u16(0)};
  for (size_t start = 0; start < query.layout.alongs(); start += 64) {
    uint8x16_t bytes[2] = {vdupq_n_u8(0), vdupq_n_u8(0)};
    for (size_t at = start; at < start + 64; at += 16) {
      const uint8x16_t codes = vld1q_u8(block + at), table = vld1q_u8(query.tables + at);
      bytes[0] = vaddq_u8(bytes[0], vqtbl1q_u8(table, vandq_u8(codes, vdupq_n_u8(15))));
      bytes[1] = vaddq_u8(bytes[1], vqtbl1q_u8(table, vshrq_n_u8(codes, 4)));
    }
    for (size_t side = 0; side < 2; side++) {
      totals[2 * side] = vaddw_u8(totals[2 * side], vget_low_u8(bytes[side]));
      totals[2 * side + 1] = vaddw_high_u8(totals[2 * side + 1], bytes[side]);
    }
  }
  uint16_t sums[kCodeBlock];
  std::memcpy(sums, totals, sizeof sums);
  boundsOfSums(query, block, sums, bounds);
}

}  // namespace

// The other loops are the scalar ones, which a compiler for arm64 turns into NEON by itself.
const Kernels& neonKernels() {
  static const Kernels kernels = [] {
    Kernels table = scalarKernels();
    table.name = "neon";
    table.crc32 = crc32;
    table.crc32c = crc32c;
    table.findEdges = findEdges;
    table.sumBitmaps = sumBitmaps;
    table.markAtLeast = markAtLeast;
    table.unpackUnits = unpackUnits;
    table.boundCodes = boundCodes;
    table.multiply[Precision::kFloat32] = [](const Tile& tile) { multiplyEach(tile, dotFloats); };
    table.multiply[Precision::kInt8] = [](const Tile& tile) { multiplyEach(tile, dotBytes); };
    table.multiply[Precision::kBinary] = [](const Tile& tile) { multiplyEach(tile, dotBits); };
    return table;
  }();
  return kernels;
}

}  // namespace numen
#endif
