#pragma once

#include <immintrin.h>

#include "kernels/kernels.h"

#define NUMEN_AVX2 NUMEN_TARGET("avx2,fma,bmi,popcnt")

namespace numen {

NUMEN_AVX2 inline __m256i load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }

NUMEN_AVX2 inline void store(void* to, __m256i value) { _mm256_storeu_si256(static_cast<__m256i*>(to), value); }

}  // namespace numen
