#include "kernels/kernels.h"

#if defined(NUMEN_X86) && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace numen {
namespace {

#if defined(NUMEN_X86) && defined(_MSC_VER)
bool hasBits(int leaf, int reg, uint32_t bits) {
  int values[4];
  __cpuid(values, 0);
  if (values[0] < leaf) return false;
  __cpuidex(values, leaf, 0);
  return (static_cast<uint32_t>(values[reg]) & bits) == bits;
}

bool hasSse42() { return hasBits(1, 2, 1u << 20 | 1u << 23); }

// The system must also save the wide registers.
bool hasAvx2() {
  return hasBits(1, 2, 1u << 12 | 1u << 27) && (_xgetbv(0) & 6) == 6 && hasBits(7, 1, 1u << 3 | 1u << 5);
}
#elif defined(NUMEN_X86)
bool hasSse42() { return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt"); }

bool hasAvx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi");
}
#endif

}  // namespace

std::vector<const Kernels*> supportedKernels() {
  std::vector<const Kernels*> kernels;
#ifdef NUMEN_X86
  if (hasSse42() && hasAvx2()) kernels.push_back(&avx2Kernels());
  if (hasSse42()) kernels.push_back(&sse42Kernels());
#endif
  kernels.push_back(&scalarKernels());
  return kernels;
}

}  // namespace numen
