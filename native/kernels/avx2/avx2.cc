#include "kernels/code_block.h"
#include "kernels/products.h"
#include "kernels/vector_loops.h"

#ifdef NUMEN_X86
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

NUMEN_VECTOR_LOOPS(NUMEN_AVX2)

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
  static const Kernels kernels = [] {
    Kernels table = sse42Kernels();
    table.name = "avx2";
    table.findEdges = findEdges;
    table.sumBitmaps = sumBitmaps;
    table.markAtLeast = markAtLeast;
    table.boundCodes = boundCodesAvx2;
    table.multiply[Precision::kFloat32] = multiplyFloatsAvx2;
    table.multiply[Precision::kInt8] = multiplyBytesAvx2;
    table.multiply[Precision::kBinary] = multiplyBitsAvx2;
    useVectorLoops(table);
    return table;
  }();
  return kernels;
}

}  // namespace numen
#endif
