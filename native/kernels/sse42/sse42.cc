#include "kernels/code_block.h"
#include "kernels/products.h"
#include "kernels/unit_shuffles.h"
#include "kernels/vector_loops.h"

#ifdef NUMEN_X86
#include <immintrin.h>

// From version 14, clang counts the CRC instruction as a feature of its own.
#if defined(__clang__) && __clang_major__ >= 14
#define NUMEN_SSE42 NUMEN_TARGET("sse4.2,popcnt,crc32")
#else
#define NUMEN_SSE42 NUMEN_TARGET("sse4.2,popcnt")
#endif

namespace numen {
namespace {

NUMEN_SSE42 __m128i load(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }

// These two work on polynomials modulo that of CRC-32C, with x^0 in the top bit.
constexpr uint32_t timesX(uint32_t value) { return value >> 1 ^ (value & 1 ? 0x82f63b78 : 0); }

constexpr uint32_t product(uint32_t a, uint32_t b) {
  uint32_t sum = 0;
  for (int bit = 31; bit >= 0; bit--, b = timesX(b)) sum ^= a >> bit & 1 ? b : 0;
  return sum;
}

constexpr size_t kLanes = 4, kLaneBytes = 4096;
// Multiplying a CRC by this moves it past one lane of zeros: x to the power of the lane's bits.
constexpr uint32_t kPastLane = [] {
  uint32_t power = timesX(1u << 31);
  for (size_t bits = 1; bits < kLaneBytes * 8; bits *= 2) power = product(power, power);
  return power;
}();

NUMEN_SSE42 uint32_t crc32c(const uint8_t* bytes, size_t size) {
  uint64_t wide = ~0u;
  // Each step waits three cycles for the one before, so the quarters of a page are summed side by side.
  for (; size >= kLanes * kLaneBytes; bytes += kLanes * kLaneBytes, size -= kLanes * kLaneBytes) {
    uint64_t lanes[kLanes] = {wide};
    for (size_t at = 0; at < kLaneBytes; at += 8) {
      for (size_t lane = 0; lane < kLanes; lane++)
        lanes[lane] = _mm_crc32_u64(lanes[lane], loadUnaligned<uint64_t>(bytes + lane * kLaneBytes + at));
    }
    wide = lanes[0];
    for (size_t lane = 1; lane < kLanes; lane++) wide = product(static_cast<uint32_t>(wide), kPastLane) ^ lanes[lane];
  }
  for (; size >= 8; bytes += 8, size -= 8) wide = _mm_crc32_u64(wide, loadUnaligned<uint64_t>(bytes));
  auto crc = static_cast<uint32_t>(wide);
  if (size & 4) crc = _mm_crc32_u32(crc, loadUnaligned<uint32_t>(bytes));
  if (size & 2) crc = _mm_crc32_u16(crc, loadUnaligned<uint16_t>(bytes + (size & 4)));
  if (size & 1) crc = _mm_crc32_u8(crc, bytes[size - 1]);
  return ~crc;
}

NUMEN_SSE42 size_t findEdges(const uint8_t* text, size_t size, const AsciiSet& separators, bool& inPiece, uint32_t base,
                             uint32_t* edges) {
  const __m128i rows = load(separators.rows);
  const __m128i bitOfHighHalf = _mm_setr_epi8(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  size_t count = 0;
  for (size_t at = 0; at < size; at += 64) {
    uint64_t pieces = 0;
    for (size_t part = 0; part < 64; part += 16) {
      const __m128i bytes = load(text + at + part);
      const __m128i high = _mm_and_si128(_mm_srli_epi16(bytes, 4), _mm_set1_epi8(15));
      const __m128i hits = _mm_and_si128(_mm_shuffle_epi8(rows, bytes), _mm_shuffle_epi8(bitOfHighHalf, high));
      pieces |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(hits, _mm_setzero_si128()))) << part;
    }
    count += writeEdges(pieces, inPiece, base + static_cast<uint32_t>(at), edges + count);
  }
  return count;
}

NUMEN_SSE42 void sumBitmaps(int32_t* sums, std::span<const WeightedBitmap> bitmaps, size_t blocks) {
  for (size_t block = 0; block < blocks; block++) {
    __m128i totals[8] = {};
    for (const WeightedBitmap& bitmap : bitmaps) {
      const __m128i word = _mm_set1_epi32(loadUnaligned<int32_t>(bitmap.bits + block * 4));
      const __m128i value = _mm_set1_epi32(bitmap.value);
      for (int part = 0; part < 8; part++) {
        const __m128i lanes = _mm_slli_epi32(_mm_setr_epi32(1, 2, 4, 8), part * 4);
        const __m128i held = _mm_cmpeq_epi32(_mm_and_si128(word, lanes), lanes);
        totals[part] = _mm_add_epi32(totals[part], _mm_and_si128(held, value));
      }
    }
    std::memcpy(sums + block * kBlock, totals, sizeof totals);
  }
}

NUMEN_VECTOR_LOOPS(NUMEN_SSE42)

NUMEN_SSE42 size_t dotBits(const uint8_t* a, const uint8_t* b, size_t length) { return countSharedBits(a, b, length); }

NUMEN_SSE42 uint32_t markAtLeast(const float* block, float threshold) {
  uint32_t marks = 0;
  for (size_t part = 0; part < kBlock; part += 4) {
    const __m128 reached = _mm_cmpge_ps(_mm_loadu_ps(block + part), _mm_set1_ps(threshold));
    marks |= static_cast<uint32_t>(_mm_movemask_ps(reached)) << part;
  }
  return marks;
}

NUMEN_SSE42 const uint8_t* unpackUnits(std::span<const uint8_t> widths, const uint8_t* bytes, const uint8_t* end,
                                       uint16_t* units) {
  for (const uint8_t eight : widths) {
    if (bytes > end) return nullptr;
    const __m128i spread = _mm_shuffle_epi8(load(bytes), load(kUnitShuffles[eight].data()));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(units), _mm_add_epi16(spread, _mm_set1_epi16(kFirstWord)));
    units += 8;
    bytes += 8 + _mm_popcnt_u32(eight);
  }
  return bytes;
}

NUMEN_SSE42 void boundCodes(const CodeQuery& query, const uint8_t* block, float* bounds) {
  const __m128i half = _mm_set1_epi8(15), zero = _mm_setzero_si128();
  __m128i totals[4] = {zero, zero, zero, zero};
  for (size_t start = 0; start < query.layout.alongs(); start += 64) {
    __m128i bytes[2] = {zero, zero};
    for (size_t at = start; at < start + 64; at += 16) {
      const __m128i codes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + at));
      const __m128i table = _mm_loadu_si128(reinterpret_cast<const __m128i*>(query.tables + at));
      bytes[0] = _mm_add_epi8(bytes[0], _mm_shuffle_epi8(table, _mm_and_si128(codes, half)));
      bytes[1] = _mm_add_epi8(bytes[1], _mm_shuffle_epi8(table, _mm_and_si128(_mm_srli_epi16(codes, 4), half)));
    }
    for (size_t side = 0; side < 2; side++) {
      totals[2 * side] = _mm_add_epi16(totals[2 * side], _mm_unpacklo_epi8(bytes[side], zero));
      totals[2 * side + 1] = _mm_add_epi16(totals[2 * side + 1], _mm_unpackhi_epi8(bytes[side], zero));
    }
  }
  uint16_t sums[kCodeBlock];
  std::memcpy(sums, totals, sizeof sums);
  boundsOfSums(query, block, sums, bounds);
}

}  // namespace

const Kernels& sse42Kernels() {
  static const Kernels kernels = [] {
    Kernels table = scalarKernels();
    table.name = "sse42";
    table.crc32c = crc32c;
    table.findEdges = findEdges;
    table.sumBitmaps = sumBitmaps;
    table.markAtLeast = markAtLeast;
    table.unpackUnits = unpackUnits;
    table.boundCodes = boundCodes;
    table.multiply[Precision::kBinary] = [](const Tile& tile) { multiplyEach(tile, dotBits); };
    useVectorLoops(table);
    return table;
  }();
  return kernels;
}

}  // namespace numen
#endif
