#include "kernels/code_block.h"
#include "kernels/products.h"
#include "kernels/steps.h"

#ifdef NUMEN_X86
#include <numeric>

#include "kernels/avx2/avx2.h"

namespace numen {
namespace {

// All ones in each lane whose bit is set, for eight of the 32 bits that every lane of `word` holds.
NUMEN_AVX2 __m256i lanesOf(__m256i word, int part) {
  const __m256i lanes = _mm256_slli_epi32(_mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128), part * 8);
  return _mm256_cmpeq_epi32(_mm256_and_si256(word, lanes), lanes);
}

NUMEN_AVX2 size_t findEdges(const uint8_t* text, size_t size, const AsciiSet& separators, bool& inPiece, uint32_t base,
                            uint32_t* edges) {
  const __m256i rows = _mm256_broadcastsi128_si256(loadUnaligned<__m128i>(separators.rows));
  const __m256i bitOfHighHalf =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0));
  size_t count = 0;
  for (size_t at = 0; at < size; at += 64) {
    uint64_t pieces = 0;
    for (size_t part = 0; part < 64; part += 32) {
      const __m256i bytes = load(text + at + part);
      const __m256i high = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), _mm256_set1_epi8(15));
      const __m256i hits = _mm256_and_si256(_mm256_shuffle_epi8(rows, bytes), _mm256_shuffle_epi8(bitOfHighHalf, high));
      const auto others = static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(hits, _mm256_setzero_si256())));
      pieces |= uint64_t{others} << part;
    }
    count += writeEdges(pieces, inPiece, base + static_cast<uint32_t>(at), edges + count);
  }
  return count;
}

// A block's sums stay in registers while every bitmap passes over them.
NUMEN_AVX2 void sumBitmaps(int32_t* sums, std::span<const WeightedBitmap> bitmaps, size_t blocks) {
  for (size_t block = 0; block < blocks; block++) {
    __m256i totals[4] = {};
    for (const WeightedBitmap& bitmap : bitmaps) {
      const __m256i word = _mm256_set1_epi32(loadUnaligned<int32_t>(bitmap.bits + block * 4));
      const __m256i value = _mm256_set1_epi32(bitmap.value);
      for (int part = 0; part < 4; part++) {
        totals[part] = _mm256_add_epi32(totals[part], _mm256_and_si256(lanesOf(word, part), value));
      }
    }
    for (int part = 0; part < 4; part++) store(sums + block * kBlock + part * 8, totals[part]);
  }
}

NUMEN_AVX2 void stepBitmap(int32_t* cells, const uint8_t* bits, size_t blocks, const BoundSteps& steps) {
  const __m256i tag = _mm256_set1_epi32(steps.tag), limit = _mm256_set1_epi32(kCellLimit | steps.tag);
  const __m256i byGap = _mm256_setr_epi32(steps.byGap[0], steps.byGap[1], steps.byGap[2], 0, 0, 0, 0, 0);
  for (size_t block = 0; block < blocks; block++) {
    const __m256i word = _mm256_set1_epi32(loadUnaligned<int32_t>(bits + block * 4));
    for (int part = 0; part < 4; part++, cells += 8) {
      const __m256i cell = load(cells);
      const __m256i gap = _mm256_sub_epi32(tag, _mm256_and_si256(cell, _mm256_set1_epi32(kTagMask)));
      const __m256i step = _mm256_permutevar8x32_epi32(byGap, _mm256_min_epu32(gap, _mm256_set1_epi32(2)));
      const __m256i added = _mm256_and_si256(_mm256_add_epi32(gap, step), lanesOf(word, part));
      store(cells, _mm256_min_epi32(_mm256_add_epi32(cell, added), limit));
    }
  }
}

// Clears the blocks that cannot matter, and lists the others.
NUMEN_AVX2 size_t listLiveBlocks(const Scaling& scaling, uint16_t* live) {
  const __m256i least = _mm256_set1_epi32(scaling.leastCell - 1);
  size_t count = 0;
  for (size_t block = 0, blocks = scaling.blocks; block < blocks; block++) {
    int32_t* cells = scaling.cells + block * kBlock;
    const __m256i parts[4] = {load(cells), load(cells + 8), load(cells + 16), load(cells + 24)};
    const __m256i most = _mm256_max_epi32(_mm256_max_epi32(parts[0], parts[1]), _mm256_max_epi32(parts[2], parts[3]));
    const bool isLive = _mm256_movemask_epi8(_mm256_cmpgt_epi32(most, least)) != 0;
    const __m256i kept = _mm256_set1_epi32(-int32_t{isLive});
    for (int part = 0; part < 4; part++) store(cells + part * 8, _mm256_and_si256(parts[part], kept));
    live[count] = static_cast<uint16_t>(block);
    count += isLive;
  }
  return count;
}

NUMEN_AVX2 void addScaled(const Scaling& scaling) {
  constexpr size_t kAhead = 12;
  const auto [allCells, allScales, mask, allTotals, peaks, blocks, base, factor, leastCell, first] = scaling;
  uint16_t live[kSegmentCapacity / kBlock + 1];
  const size_t count = leastCell > 0 ? listLiveBlocks(scaling, live) : blocks;
  if (leastCell == 0) std::iota(live, live + count, uint16_t{0});
  std::fill_n(peaks, blocks, 0.0f);
  for (size_t at = 0; at < count; at++) {
    const float* coming = allScales + live[std::min(at + kAhead, count - 1)] * kBlock;
    for (const size_t offset : {size_t{0}, kBlock / 2, kBlock - 1}) prefetch(coming + offset);
    const size_t block = live[at];
    int32_t* cells = allCells + block * kBlock;
    const float* scales = allScales + block * kBlock;
    float* totals = allTotals + block * kBlock;
    __m256i peak = _mm256_setzero_si256();
    for (int part = 0; part < 4; part++, cells += 8, scales += 8, totals += 8) {
      const __m256 sum = _mm256_add_ps(_mm256_cvtepi32_ps(load(cells)), _mm256_set1_ps(base));
      const __m256 scaled = _mm256_mul_ps(_mm256_mul_ps(sum, _mm256_loadu_ps(scales)), _mm256_set1_ps(factor));
      __m256i values = _mm256_castps_si256(first ? scaled : _mm256_add_ps(_mm256_loadu_ps(totals), scaled));
      if (mask) values = _mm256_and_si256(values, lanesOf(_mm256_set1_epi32(static_cast<int32_t>(mask[block])), part));
      store(totals, values);
      store(cells, _mm256_setzero_si256());
      peak = _mm256_max_epi32(peak, values);
    }
    __m128i half = _mm_max_epi32(_mm256_castsi256_si128(peak), _mm256_extracti128_si256(peak, 1));
    half = _mm_max_epi32(half, _mm_shuffle_epi32(half, 0x4e));
    peaks[block] = _mm_cvtss_f32(_mm_castsi128_ps(_mm_max_epi32(half, _mm_shuffle_epi32(half, 0xb1))));
  }
}

NUMEN_AVX2 uint32_t markAtLeast(const float* block, float threshold) {
  uint32_t marks = 0;
  for (size_t part = 0; part < kBlock; part += 8) {
    const __m256 reached = _mm256_cmp_ps(_mm256_loadu_ps(block + part), _mm256_set1_ps(threshold), _CMP_GE_OQ);
    marks |= static_cast<uint32_t>(_mm256_movemask_ps(reached)) << part;
  }
  return marks;
}

}  // namespace

const Kernels& avx2Kernels() {
  static const Kernels kernels{"avx2",
                               crc32ByTable,
                               sse42Kernels().crc32c,
                               findEdges,
                               sumBitmaps,
                               stepBitmap,
                               addScaled,
                               markAtLeast,
                               {multiplyFloatsAvx2, multiplyBytesAvx2, multiplyBitsAvx2},
                               sse42Kernels().unpackUnits,
                               boundCodesAvx2};
  return kernels;
}

}  // namespace numen
#endif
