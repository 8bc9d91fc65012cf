#include "kernels/products.h"

#ifdef NUMEN_X86
#include <algorithm>

#include "kernels/avx2/avx2.h"

namespace numen {
namespace {

// In bytes: four rows of this length stay in the first-level cache while every query passes over them.
constexpr size_t kSlice = 4096;

// Four rows by up to three queries: twelve sums fill the registers, and each load serves several of them.
template <size_t kQueries>
NUMEN_AVX2 void addProducts(const uint8_t* const (&rows)[4], const uint8_t* queries, size_t stride, size_t from,
                            size_t to, __m128 (&totals)[3]) {
  __m256 sums[kQueries][4] = {};
  for (size_t at = from; at < to; at += 32) {
    __m256 values[kQueries];
    for (size_t query = 0; query < kQueries; query++)
      values[query] = _mm256_castsi256_ps(load(queries + query * stride + at));
    for (size_t row = 0; row < 4; row++) {
      const __m256 part = _mm256_castsi256_ps(load(rows[row] + at));
      for (size_t query = 0; query < kQueries; query++)
        sums[query][row] = _mm256_fmadd_ps(part, values[query], sums[query][row]);
    }
  }
  for (size_t query = 0; query < kQueries; query++) {
    const __m256 halves =
        _mm256_hadd_ps(_mm256_hadd_ps(sums[query][0], sums[query][1]), _mm256_hadd_ps(sums[query][2], sums[query][3]));
    totals[query] = _mm_add_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1));
  }
}

NUMEN_AVX2 void addSlice(const Tile& tile, size_t firstRow, size_t from, size_t to) {
  const size_t rowCount = std::min<size_t>(4, tile.rows.size() - firstRow);
  const uint8_t* rows[4];
  for (size_t row = 0; row < 4; row++) rows[row] = tile.rows[firstRow + std::min(row, rowCount - 1)];
  const __m128i wanted = _mm_cmpgt_epi32(_mm_set1_epi32(static_cast<int>(rowCount)), _mm_setr_epi32(0, 1, 2, 3));
  for (size_t query = 0; query < tile.queryCount;) {
    const size_t count = tile.queryCount - query >= 3 ? 3 : 1;
    __m128 totals[3];
    (count == 3 ? addProducts<3> : addProducts<1>)(rows, tile.queries + query * tile.stride, tile.stride, from, to,
                                                   totals);
    for (size_t i = 0; i < count; i++, query++) {
      float* out = tile.products + query * tile.rows.size() + firstRow;
      const __m128 total = from == 0 ? totals[i] : _mm_add_ps(totals[i], _mm_maskload_ps(out, wanted));
      rowCount == 4 ? _mm_storeu_ps(out, total) : _mm_maskstore_ps(out, wanted, total);
    }
  }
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

NUMEN_AVX2 int64_t dotBytes(const uint8_t* a, const uint8_t* b, size_t length) {
  // No 32-bit lane can overflow within this many bytes.
  constexpr size_t kSafeRun = 1 << 18;
  __m256i total = _mm256_setzero_si256();
  for (size_t at = 0; at < length;) {
    __m256i sums = _mm256_setzero_si256();
    for (const size_t end = std::min(length, at + kSafeRun); at < end; at += 32) {
      // The multiply takes one side unsigned, so its sign moves to the other. No value is -128.
      const __m256i pairs =
          _mm256_maddubs_epi16(_mm256_abs_epi8(load(a + at)), _mm256_sign_epi8(load(b + at), load(a + at)));
      sums = _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    }
    total = _mm256_add_epi64(total, _mm256_cvtepi32_epi64(_mm256_castsi256_si128(sums)));
    total = _mm256_add_epi64(total, _mm256_cvtepi32_epi64(_mm256_extracti128_si256(sums, 1)));
  }
  return sumLanes(total);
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

// The order of the loops changes what stays in the cache, and never the order in which one product is summed.
void multiplyFloatsAvx2(const Tile& tile) {
  const size_t rowCount = tile.rows.size(), slices = (tile.length + kSlice - 1) / kSlice;
  const auto add = [&](size_t row, size_t slice) {
    addSlice(tile, row, slice * kSlice, std::min(tile.length, (slice + 1) * kSlice));
  };
  // A few queries wait on memory. Short rows then go one by one, since four at once hide from the CPU that it is
  // reading in order.
  if (tile.queryCount < 3 && slices == 1) return multiplyEach(tile, dotFloats);
  if (tile.queryCount < 3) {
    for (size_t row = 0; row < rowCount; row += 4) {
      for (size_t slice = 0; slice < slices; slice++) add(row, slice);
    }
    return;
  }
  for (size_t slice = 0; slice < slices; slice++) {
    for (size_t row = 0; row < rowCount; row += 4) add(row, slice);
  }
}

void multiplyBytesAvx2(const Tile& tile) { multiplyEach(tile, dotBytes); }

void multiplyBitsAvx2(const Tile& tile) { multiplyEach(tile, dotBits); }

}  // namespace numen
#endif
