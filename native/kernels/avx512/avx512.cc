// The loops over vectors, 64 bytes at a time. The loops over text gain nothing from that width, and are those of AVX2.
#include "kernels/code_block.h"
#include "kernels/products.h"
#include "kernels/vector_loops.h"

#ifdef NUMEN_X86
#include <immintrin.h>

#define NUMEN_AVX512_SETS "avx2,fma,avx512f,avx512bw,avx512vnni,avx512vpopcntdq"
// These versions of clang count the 512-bit registers as a feature apart, which zig turns off for a baseline CPU.
#if defined(__clang__) && !defined(__apple_build_version__) && __clang_major__ >= 18 && __clang_major__ <= 21
#define NUMEN_AVX512 NUMEN_TARGET(NUMEN_AVX512_SETS ",evex512")
#else
#define NUMEN_AVX512 NUMEN_TARGET(NUMEN_AVX512_SETS)
#endif

namespace numen {
namespace {

NUMEN_AVX512 inline __m512i load(const uint8_t* from) { return _mm512_loadu_si512(from); }
NUMEN_AVX512 inline __m512 loadFloats(const uint8_t* from) {
  return _mm512_loadu_ps(reinterpret_cast<const float*>(from));
}

// By way of memory, since GCC 12 warns of its own intrinsics for this. Compilers keep them in registers.
template <typename Half, typename Whole>
NUMEN_AVX512 inline void split(const Whole& whole, Half (&halves)[2]) {
  std::memcpy(halves, &whole, sizeof whole);
}

NUMEN_AVX512 inline __m256 folded(__m512 sums) {
  __m256 halves[2];
  split(sums, halves);
  return _mm256_add_ps(halves[0], halves[1]);
}

// The totals of four registers.
NUMEN_AVX512 inline __m128 totalsOf(__m512 a, __m512 b, __m512 c, __m512 d) {
  const __m256 halves = _mm256_hadd_ps(_mm256_hadd_ps(folded(a), folded(b)), _mm256_hadd_ps(folded(c), folded(d)));
  return _mm_add_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1));
}

// Four rows by up to six queries: 24 sums, and each load serves several of them.
template <size_t kQueries>
NUMEN_AVX512 NUMEN_INLINE inline void addProducts(const Tile& tile, const FourRows& four, size_t firstQuery,
                                                  size_t from, size_t to, float* out) {
  const uint8_t* queries = tile.queries + firstQuery * tile.stride;
  __m512 sums[kQueries][4];
  for (auto& ofQuery : sums) {
    for (__m512& sum : ofQuery) sum = _mm512_setzero_ps();
  }
  for (size_t at = from; at < to; at += 64) {
    __m512 parts[4];
    for (size_t row = 0; row < 4; row++) parts[row] = loadFloats(four.rows[row] + at);
    for (size_t query = 0; query < kQueries; query++) {
      const __m512 values = loadFloats(queries + query * tile.stride + at);
      for (size_t row = 0; row < 4; row++) sums[query][row] = _mm512_fmadd_ps(parts[row], values, sums[query][row]);
    }
  }
  for (size_t query = 0; query < kQueries; query++) {
    float totals[4];
    _mm_storeu_ps(totals, totalsOf(sums[query][0], sums[query][1], sums[query][2], sums[query][3]));
    four.put(totals, from > 0, out + (firstQuery + query) * tile.rows.size());
  }
}

NUMEN_AVX512 void addSlice(const Tile& tile, size_t firstRow, size_t from, size_t to) {
  const FourRows four(tile, firstRow), next(tile, firstRow + 4);
  size_t query = 0;
  for (size_t ahead = from; query + 6 <= tile.queryCount; query += 6) {
    ahead = next.prefetch(ahead, std::min(to, ahead + 384));
    addProducts<6>(tile, four, query, from, to, tile.products + firstRow);
  }
  for (; query < tile.queryCount; query++) addProducts<1>(tile, four, query, from, to, tile.products + firstRow);
}

// Sums in the order that `addProducts` does.
NUMEN_AVX512 float dotFloats(const uint8_t* a, const uint8_t* b, size_t length) {
  __m512 sum = _mm512_setzero_ps();
  for (size_t at = 0; at < length; at += 64) sum = _mm512_fmadd_ps(loadFloats(a + at), loadFloats(b + at), sum);
  return _mm_cvtss_f32(totalsOf(sum, sum, sum, sum));
}

NUMEN_AVX512 inline __m256i folded(__m512i sums) {
  __m256i halves[2];
  split(sums, halves);
  return _mm256_add_epi32(halves[0], halves[1]);
}

// The instruction takes one side unsigned. So the rows are raised by 128, and 128 times the query's sum is taken off.
NUMEN_AVX512 void multiplyBytes(const Tile& tile) {
  // Sums may wrap around meanwhile, but no product of this many bytes passes 32 bits.
  constexpr size_t kSafeRun = 1 << 17;
  const __m512i raise = _mm512_set1_epi8(-128), zero = _mm512_setzero_si512();
  for (size_t firstRow = 0; firstRow < tile.rows.size(); firstRow += 4) {
    const FourRows four(tile, firstRow);
    for (size_t query = 0; query < tile.queryCount; query++) {
      __m256d totals = _mm256_setzero_pd();
      for (size_t at = 0; at < tile.length;) {
        __m512i sums[4] = {zero, zero, zero, zero}, excess = zero;
        for (const size_t end = std::min(tile.length, at + kSafeRun); at < end; at += 64) {
          const __m512i values = load(tile.queries + query * tile.stride + at);
          excess = _mm512_dpbusd_epi32(excess, raise, values);
          for (size_t row = 0; row < 4; row++)
            sums[row] = _mm512_dpbusd_epi32(sums[row], _mm512_xor_si512(load(four.rows[row] + at), raise), values);
        }
        __m256i exact[4];
        for (size_t row = 0; row < 4; row++) exact[row] = folded(_mm512_sub_epi32(sums[row], excess));
        const __m256i halves =
            _mm256_hadd_epi32(_mm256_hadd_epi32(exact[0], exact[1]), _mm256_hadd_epi32(exact[2], exact[3]));
        const __m128i run = _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
        totals = _mm256_add_pd(totals, _mm256_cvtepi32_pd(run));
      }
      float products[4];
      _mm_storeu_ps(products, _mm256_cvtpd_ps(totals));
      four.put(products, false, tile.products + query * tile.rows.size() + firstRow);
    }
  }
}

NUMEN_AVX512 int64_t dotBits(const uint8_t* a, const uint8_t* b, size_t length) {
  __m512i counts = _mm512_setzero_si512();
  for (size_t at = 0; at < length; at += 64)
    counts = _mm512_add_epi64(counts, _mm512_popcnt_epi64(_mm512_and_si512(load(a + at), load(b + at))));
  int64_t lanes[8], total = 0;
  _mm512_storeu_si512(lanes, counts);
  for (const int64_t lane : lanes) total += lane;
  return total;
}

// Adds up the four quarters of a register of 16-bit sums.
NUMEN_AVX512 inline void storeQuarters(__m512i sums, uint16_t* to) {
  __m256i halves[2];
  split(sums, halves);
  const __m256i half = _mm256_add_epi16(halves[0], halves[1]);
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                   _mm_add_epi16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1)));
}

NUMEN_AVX512 void boundCodes(const CodeQuery& query, const uint8_t* block, float* bounds) {
  const __m512i half = _mm512_set1_epi8(15), zero = _mm512_setzero_si512();
  __m512i totals[4] = {zero, zero, zero, zero};
  for (size_t start = 0, end = query.layout.alongs(); start < end; start += 256) {
    __m512i bytes[2] = {zero, zero};
    for (size_t at = 0; at < 256; at += 64) {
      const __m512i codes = load(block + start + at), tables = load(query.tables + start + at);
      bytes[0] = _mm512_add_epi8(bytes[0], _mm512_shuffle_epi8(tables, _mm512_and_si512(codes, half)));
      bytes[1] =
          _mm512_add_epi8(bytes[1], _mm512_shuffle_epi8(tables, _mm512_and_si512(_mm512_srli_epi16(codes, 4), half)));
    }
    for (size_t side = 0; side < 2; side++) {
      totals[2 * side] = _mm512_add_epi16(totals[2 * side], _mm512_unpacklo_epi8(bytes[side], zero));
      totals[2 * side + 1] = _mm512_add_epi16(totals[2 * side + 1], _mm512_unpackhi_epi8(bytes[side], zero));
    }
  }
  uint16_t sums[kCodeBlock];
  for (size_t part = 0; part < 4; part++) storeQuarters(totals[part], sums + 8 * part);
  boundsOfSums(query, block, sums, bounds);
}

NUMEN_VECTOR_LOOPS(NUMEN_AVX512)

}  // namespace

const Kernels& avx512Kernels() {
  static const Kernels kernels = [] {
    Kernels table = avx2Kernels();
    table.name = "avx512";
    table.multiply[Precision::kFloat32] = [](const Tile& tile) { multiplyInSlices(tile, addSlice, dotFloats); };
    table.multiply[Precision::kInt8] = multiplyBytes;
    table.multiply[Precision::kBinary] = [](const Tile& tile) { multiplyEach(tile, dotBits); };
    table.boundCodes = boundCodes;
    useVectorLoops(table);
    return table;
  }();
  return kernels;
}

}  // namespace numen
#endif
