// The codes of kCodeBlock vectors, laid out so that one byte shuffle looks up four bits of sixteen vectors.
#pragma once

#include "kernels/kernels.h"

namespace numen {

// Where the parts of a block start, for vectors of `width` values. The codes come first: sixteen bytes for each four
// values, with vectors 0 to 15 in their low halves and the rest in the high.
struct CodeBlock {
  size_t width;

  size_t alongs() const { return width * kCodeBlock / 8; }
  size_t spreads() const { return alongs() + kCodeBlock * sizeof(float); }
  size_t documents() const { return spreads() + kCodeBlock * sizeof(float); }
  size_t bytes() const { return documents() + kCodeBlock * sizeof(uint16_t); }
};

// A vector's bound is spread × (sum × unit + offset) + along × product + slack. Its sum has one entry from each table
// of sixteen bytes, and fits 16 bits.
struct CodeQuery {
  const uint8_t* tables;
  CodeBlock layout;
  float unit, offset, product, slack;
};

// Compilers vectorise this for the kernel that it is inlined in.
NUMEN_INLINE inline void boundsOfSums(const CodeQuery& query, const uint8_t* block, const uint16_t (&sums)[kCodeBlock],
                                      float* __restrict bounds) {
  float alongs[kCodeBlock], spreads[kCodeBlock];
  std::memcpy(alongs, block + query.layout.alongs(), sizeof alongs);
  std::memcpy(spreads, block + query.layout.spreads(), sizeof spreads);
  const float unit = query.unit, offset = query.offset, product = query.product, slack = query.slack;
  for (size_t at = 0; at < kCodeBlock; at++)
    bounds[at] = spreads[at] * (sums[at] * unit + offset) + (alongs[at] * product + slack);
}

void boundCodesScalar(const CodeQuery& query, const uint8_t* block, float* bounds);
void boundCodesAvx2(const CodeQuery& query, const uint8_t* block, float* bounds);

}  // namespace numen
