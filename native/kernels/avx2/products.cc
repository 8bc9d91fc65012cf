#include "kernels/products.h"

#ifdef NUMEN_X86
#include <algorithm>

#include "kernels/avx2/avx2.h"

namespace numen {
namespace {

NUMEN_AVX2 inline __m256 loadFloats(const uint8_t* from) {
  return _mm256_loadu_ps(reinterpret_cast<const float*>(from));
}

// The sums of one query with four rows. They have names, since compilers keep an array of them in memory.
struct FourSums {
  __m256 a, b, c, d;

  NUMEN_AVX2 NUMEN_INLINE void putTotals(const FourRows& four, bool adds, float* to) const {
    const __m256 halves = _mm256_hadd_ps(_mm256_hadd_ps(a, b), _mm256_hadd_ps(c, d));
    float totals[4];
    _mm_storeu_ps(totals, _mm_add_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1)));
    four.put(totals, adds, to);
  }
};

NUMEN_AVX2 NUMEN_INLINE inline void addRow(__m256 row, __m256 x, __m256 y, __m256 z, __m256& withX, __m256& withY,
                                           __m256& withZ) {
  withX = _mm256_fmadd_ps(row, x, withX);
  withY = _mm256_fmadd_ps(row, y, withY);
  withZ = _mm256_fmadd_ps(row, z, withZ);
}

// Four rows by one query or three: twelve sums fill the registers, and each load serves several of them.
template <bool kHasThree>
NUMEN_AVX2 NUMEN_INLINE inline void addProducts(const Tile& tile, const FourRows& four, size_t firstQuery, size_t from,
                                                size_t to, float* out) {
  const uint8_t* queries = tile.queries + firstQuery * tile.stride;
  const size_t stride = kHasThree ? tile.stride : 0;
  const __m256 zero = _mm256_setzero_ps();
  FourSums first{zero, zero, zero, zero}, second = first, third = first;
  for (size_t at = from; at < to; at += 32) {
    const __m256 x = loadFloats(queries + at), y = loadFloats(queries + stride + at),
                 z = loadFloats(queries + 2 * stride + at);
    addRow(loadFloats(four.rows[0] + at), x, y, z, first.a, second.a, third.a);
    addRow(loadFloats(four.rows[1] + at), x, y, z, first.b, second.b, third.b);
    addRow(loadFloats(four.rows[2] + at), x, y, z, first.c, second.c, third.c);
    addRow(loadFloats(four.rows[3] + at), x, y, z, first.d, second.d, third.d);
  }
  out += firstQuery * tile.rows.size();
  first.putTotals(four, from > 0, out);
  if (!kHasThree) return;
  second.putTotals(four, from > 0, out + tile.rows.size());
  third.putTotals(four, from > 0, out + 2 * tile.rows.size());
}

// Meanwhile it asks memory for the next four rows, a little with each three queries.
NUMEN_AVX2 void addSlice(const Tile& tile, size_t firstRow, size_t from, size_t to) {
  const FourRows four(tile, firstRow), next(tile, firstRow + 4);
  size_t query = 0;
  for (size_t ahead = from; query + 3 <= tile.queryCount; query += 3) {
    ahead = next.prefetch(ahead, std::min(to, ahead + 192));
    addProducts<true>(tile, four, query, from, to, tile.products + firstRow);
  }
  for (; query < tile.queryCount; query++) addProducts<false>(tile, four, query, from, to, tile.products + firstRow);
}

// Sums in the order that `addProducts` does.
NUMEN_AVX2 float dotFloats(const uint8_t* a, const uint8_t* b, size_t length) {
  __m256 sum = _mm256_setzero_ps();
  for (size_t at = 0; at < length; at += 32) {
    sum = _mm256_fmadd_ps(_mm256_castsi256_ps(load(a + at)), _mm256_castsi256_ps(load(b + at)), sum);
  }
  const __m256 pairs = _mm256_hadd_ps(sum, sum), halves = _mm256_hadd_ps(pairs, pairs);
  return _mm_cvtss_f32(_mm_add_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1)));
}

NUMEN_AVX2 int64_t sumLanes(__m256i wide) {
  int64_t lanes[4];
  store(lanes, wide);
  return lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

// Four rows at once, which share the query's loads and the last sums.
NUMEN_AVX2 void multiplyBytes(const Tile& tile, size_t firstRow) {
  // No 32-bit sum can overflow within this many bytes.
  constexpr size_t kSafeRun = 1 << 17;
  const FourRows four(tile, firstRow);
  for (size_t query = 0; query < tile.queryCount; query++) {
    const uint8_t* values = tile.queries + query * tile.stride;
    __m256d totals = _mm256_setzero_pd();
    for (size_t at = 0; at < tile.length;) {
      __m256i sums[4] = {};
      for (const size_t end = std::min(tile.length, at + kSafeRun); at < end; at += 32) {
        // The multiply takes one side unsigned, so its sign moves to the other. No value is -128.
        const __m256i signs = load(values + at), sizes = _mm256_abs_epi8(signs);
        for (size_t row = 0; row < 4; row++) {
          const __m256i pairs = _mm256_maddubs_epi16(sizes, _mm256_sign_epi8(load(four.rows[row] + at), signs));
          sums[row] = _mm256_add_epi32(sums[row], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
      }
      const __m256i halves =
          _mm256_hadd_epi32(_mm256_hadd_epi32(sums[0], sums[1]), _mm256_hadd_epi32(sums[2], sums[3]));
      const __m128i run = _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
      totals = _mm256_add_pd(totals, _mm256_cvtepi32_pd(run));
    }
    float products[4];
    _mm_storeu_ps(products, _mm256_cvtpd_ps(totals));
    four.put(products, false, tile.products + query * tile.rows.size() + firstRow);
  }
}

// A byte shuffle counts the bits of each half byte.
NUMEN_AVX2 int64_t dotBits(const uint8_t* a, const uint8_t* b, size_t length) {
  const __m256i counts = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  const __m256i low = _mm256_set1_epi8(15);
  __m256i total = _mm256_setzero_si256();
  for (size_t at = 0; at < length; at += 32) {
    const __m256i shared = _mm256_and_si256(load(a + at), load(b + at));
    const __m256i bytes =
        _mm256_add_epi8(_mm256_shuffle_epi8(counts, _mm256_and_si256(shared, low)),
                        _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi16(shared, 4), low)));
    total = _mm256_add_epi64(total, _mm256_sad_epu8(bytes, _mm256_setzero_si256()));
  }
  return sumLanes(total);
}

}  // namespace

void multiplyFloatsAvx2(const Tile& tile) { multiplyInSlices(tile, addSlice, dotFloats); }

void multiplyBytesAvx2(const Tile& tile) {
  for (size_t row = 0; row < tile.rows.size(); row += 4) multiplyBytes(tile, row);
}

void multiplyBitsAvx2(const Tile& tile) { multiplyEach(tile, dotBits); }

}  // namespace numen
#endif
