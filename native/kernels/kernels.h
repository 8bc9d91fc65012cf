#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "analysis/constants.generated.h"
#include "segment/format.generated.h"

#if defined(__x86_64__) || defined(_M_X64)
#define NUMEN_X86 1
#elif defined(__aarch64__) && (defined(__linux__) || defined(__APPLE__))
#define NUMEN_ARM 1
#endif

// The addon is compiled for the baseline CPU. Only functions marked with this may use more, unless a test emulates
// their instructions.
#if (defined(__GNUC__) || defined(__clang__)) && !defined(NUMEN_EMULATED)
#define NUMEN_TARGET(features) __attribute__((target(features)))
#else
#define NUMEN_TARGET(features)
#endif

// For the small readers that every inner loop calls. In a large unit, compilers stop inlining them.
#if defined(__GNUC__) || defined(__clang__)
#define NUMEN_INLINE __attribute__((always_inline))
#else
#define NUMEN_INLINE
#endif

namespace numen {

// Scores are handled in blocks of this many documents: one word of a bitmap.
inline constexpr size_t kBlock = 32;

template <typename T>
T loadUnaligned(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// Compilers make one load and one swap of this.
inline uint64_t loadBigEndian(const uint8_t* from) {
  const auto half = [](const uint8_t* at) -> uint64_t {
    return uint32_t{at[0]} << 24 | at[1] << 16 | at[2] << 8 | at[3];
  };
  return half(from) << 32 | half(from + 4);
}

// The baseline CPU has no instruction for this, and the library's function costs a call.
inline uint32_t countBits(uint32_t bits) {
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
  __builtin_prefetch(address);
  // GCC takes a function that only prefetches for one with no effect, and drops its calls.
  asm volatile("");
#endif
}

// The same, but it leaves the first-level cache alone.
inline void prefetchForLater([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
  __builtin_prefetch(address, 0, 2);
#endif
}

// A set of ASCII bytes: bit `byte >> 4` of `rows[byte & 15]`, which is the form that a byte shuffle can look up.
struct AsciiSet {
  uint8_t rows[16] = {};
  constexpr void add(uint8_t byte) { rows[byte & 15] |= static_cast<uint8_t>(1 << (byte >> 4)); }
  bool has(uint8_t byte) const { return (rows[byte & 15] >> (byte >> 4)) & 1; }
};

struct WeightedBitmap {
  const uint8_t* bits;
  int32_t value;
};

// What one group of a posting list adds to the cells of its documents; see search/cells.h.
struct Stepping {
  uint32_t* cells;
  // Each step is multiplied by its document's level, over 256. The mask keeps a document number among them.
  const uint8_t* levels;
  uint32_t levelMask;
  // Tags: of this pass, of the first that may have left the rest of a sequence, and of the segment's first.
  uint32_t own, pairing, oldest;
  // Steps: for a cell that has this pass's tag, one that has a tag from `pairing` on, and any other.
  uint32_t again, paired, fresh;
  // A document is noted as its bound reaches this.
  uint32_t least;
};

// Sets totals = (first ? 0 : totals) + cells × scales × factor, or 0 outside the mask if there is one. Then `peaks`
// holds the largest total of each block.
struct Scaling {
  const int32_t* cells;
  const float* scales;
  const uint32_t* mask;
  float *totals, *peaks;
  size_t blocks;
  float factor;
  bool first;
};

// A word's signature has this many bits for letters; see analysis/signature.h.
inline constexpr uint32_t kSignatureLetters = 26;

// Asks for the dot product of each query with each row, query by query. `length` is a multiple of kVectorStep.
struct Tile {
  std::span<const uint8_t* const> rows;
  const uint8_t* queries;
  size_t queryCount, stride, length;
  float* products;
};

// Asks for the sum of some rows of a table, each times its weight. `width` is a multiple of kRowStep.
template <typename Value>
struct RowSum {
  const Value* table;
  size_t width;
  std::span<const uint32_t> rows;
  const float* weights;
  float* sum;
};

struct CodeQuery;

// One implementation of every hot loop. All give the same bits, products of floats aside.
struct Kernels {
  const char* name;
  // zlib's CRC-32. No x86 instruction computes it, and a gram is too short for carry-less folding to pay.
  uint32_t (*crc32)(const uint8_t* bytes, size_t size);
  uint32_t (*crc32c)(const uint8_t* bytes, size_t size);
  // Writes `base` plus the position of each change between separator and piece, over `size` bytes (a multiple of 64).
  // `inPiece` carries the state between calls. It may write 64 entries past the count that it returns.
  size_t (*findEdges)(const uint8_t* text, size_t size, const AsciiSet& separators, bool& inPiece, uint32_t base,
                      uint32_t* edges);
  // Sets each sum to the total value of the bitmaps that hold its document.
  void (*sumBitmaps)(int32_t* sums, std::span<const WeightedBitmap> bitmaps, size_t blocks);
  // Steps the documents of a bitmap, or with none every document. It writes those that it notes, and returns their end.
  uint16_t* (*stepBitmap)(const Stepping& stepping, const uint8_t* bits, size_t blocks, uint16_t* noted);
  // For each block of signatures, a bit for each that may be within so many edits, one or two, of `own`.
  void (*markNear)(const uint32_t* signatures, size_t blocks, uint32_t own, uint32_t edits, uint32_t* marks);
  void (*addScaled)(const Scaling& scaling);
  // A bit for each total of one block that reaches the threshold.
  uint32_t (*markAtLeast)(const float* block, float threshold);
  // By Precision, for dense rows.
  void (*multiply[3])(const Tile& tile);
  // Writes eight units for each byte of `widths`; see segment/token_streams.h. It reads at most kStreamPadding bytes
  // past `end`. Returns where it stopped, or null if the bytes ran out.
  const uint8_t* (*unpackUnits)(std::span<const uint8_t> widths, const uint8_t* bytes, const uint8_t* end,
                                uint16_t* units);
  // The most that each vector of a block is likely to score; see kernels/code_block.h.
  void (*boundCodes)(const CodeQuery& query, const uint8_t* block, float* bounds);
  // These add in the order of the rows, and round each step, so they too give the same bits.
  void (*sumFloatRows)(const RowSum<float>& sum);
  void (*sumByteRows)(const RowSum<int8_t>& sum);
};

// The kernels that this CPU can run, fastest first.
const std::vector<const Kernels*>& supportedKernels();

const Kernels& scalarKernels();
const Kernels& sse42Kernels();
const Kernels& avx2Kernels();
const Kernels& avx512Kernels();
const Kernels& neonKernels();

uint32_t crc32ByTable(const uint8_t* bytes, size_t size);
uint32_t crc32cByTable(const uint8_t* bytes, size_t size);

}  // namespace numen
