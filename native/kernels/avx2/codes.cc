#include "kernels/code_block.h"

#ifdef NUMEN_X86
#include "kernels/avx2/avx2.h"

namespace numen {
namespace {

// Sums of bytes, in 16 bits. `whole` adds up pairs of bytes as they are, from which the odd ones are taken at the end.
struct ByteSums {
  __m256i whole, odd;

  NUMEN_AVX2 void add(__m256i bytes) {
    whole = _mm256_add_epi16(whole, bytes);
    odd = _mm256_add_epi16(odd, _mm256_srli_epi16(bytes, 8));
  }

  NUMEN_AVX2 void storeTo(uint16_t* sums) const {
    const __m256i even = _mm256_sub_epi16(whole, _mm256_slli_epi16(odd, 8));
    const __m256i first = _mm256_unpacklo_epi16(even, odd), second = _mm256_unpackhi_epi16(even, odd);
    store(sums, _mm256_add_epi16(_mm256_permute2x128_si256(first, second, 0x20),
                                 _mm256_permute2x128_si256(first, second, 0x31)));
  }
};

NUMEN_AVX2 void boundCodes(const CodeQuery& query, const uint8_t* block, float* bounds) {
  const __m256i half = _mm256_set1_epi8(15), zero = _mm256_setzero_si256();
  ByteSums lows{zero, zero}, highs{zero, zero};
  for (size_t start = 0, end = query.layout.alongs(); start < end; start += 128) {
    __m256i low = zero, high = zero;
    for (size_t at = 0; at < 128; at += 32) {
      const __m256i codes = load(block + start + at), tables = load(query.tables + start + at);
      low = _mm256_add_epi8(low, _mm256_shuffle_epi8(tables, _mm256_and_si256(codes, half)));
      high = _mm256_add_epi8(high, _mm256_shuffle_epi8(tables, _mm256_and_si256(_mm256_srli_epi16(codes, 4), half)));
    }
    lows.add(low);
    highs.add(high);
  }
  uint16_t sums[kCodeBlock];
  lows.storeTo(sums);
  highs.storeTo(sums + 16);
  boundsOfSums(query, block, sums, bounds);
}

}  // namespace

void boundCodesAvx2(const CodeQuery& query, const uint8_t* block, float* bounds) { boundCodes(query, block, bounds); }

}  // namespace numen
#endif
