#include "kernels/kernels.h"

#if defined(NUMEN_X86) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(NUMEN_X86)
#include <cpuid.h>
#elif defined(NUMEN_ARM) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace numen {
namespace {

#ifdef NUMEN_X86
// Not __builtin_cpu_supports, whose table a cross-compiler's runtime may lack.
#ifdef _MSC_VER
bool hasBits(int leaf, int reg, uint32_t bits) {
  int values[4];
  __cpuid(values, 0);
  if (values[0] < leaf) return false;
  __cpuidex(values, leaf, 0);
  return (static_cast<uint32_t>(values[reg]) & bits) == bits;
}

uint64_t savedRegisters() { return _xgetbv(0); }
#else
bool hasBits(int leaf, int reg, uint32_t bits) {
  unsigned values[4];
  return __get_cpuid_count(leaf, 0, values, values + 1, values + 2, values + 3) && (values[reg] & bits) == bits;
}

uint64_t savedRegisters() {
  uint32_t low, high;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}
#endif

constexpr int kEbx = 1, kEcx = 2;
constexpr uint32_t kFma = 1 << 12, kSse42 = 1 << 20, kPopcnt = 1 << 23, kXgetbv = 1 << 27, kBmi = 1 << 3,
                   kAvx2 = 1 << 5;

bool hasSse42() { return hasBits(1, kEcx, kSse42 | kPopcnt); }

// The system must also save the wide registers.
bool hasAvx2() {
  return hasBits(1, kEcx, kFma | kXgetbv) && (savedRegisters() & 6) == 6 && hasBits(7, kEbx, kBmi | kAvx2);
}

// Asking for these leaves out the first CPUs with AVX-512, which lower their clock for it.
bool hasAvx512() {
  constexpr uint32_t kFoundation = 1 << 16, kBytesAndWords = 1 << 30, kVnni = 1 << 11, kPopcntDq = 1 << 14;
  constexpr uint64_t kMaskAndWideRegisters = 0xe0;
  return hasAvx2() && (savedRegisters() & kMaskAndWideRegisters) == kMaskAndWideRegisters &&
         hasBits(7, kEbx, kFoundation | kBytesAndWords) && hasBits(7, kEcx, kVnni | kPopcntDq);
}
#elif defined(NUMEN_ARM) && defined(__linux__)
constexpr unsigned long kCrcCapability = 1 << 7;

bool hasArmCrc() { return getauxval(AT_HWCAP) & kCrcCapability; }
#elif defined(NUMEN_ARM)
// Every Apple CPU has it.
bool hasArmCrc() { return true; }
#endif

std::vector<const Kernels*> detectKernels() {
  std::vector<const Kernels*> kernels;
#ifdef NUMEN_X86
  if (hasSse42() && hasAvx512()) kernels.push_back(&avx512Kernels());
  if (hasSse42() && hasAvx2()) kernels.push_back(&avx2Kernels());
  if (hasSse42()) kernels.push_back(&sse42Kernels());
#elif defined(NUMEN_ARM)
  if (hasArmCrc()) kernels.push_back(&neonKernels());
#endif
  kernels.push_back(&scalarKernels());
  return kernels;
}

}  // namespace

// Once, since a virtual machine traps each question to the CPU.
const std::vector<const Kernels*>& supportedKernels() {
  static const auto kernels = detectKernels();
  return kernels;
}

}  // namespace numen
