#include "kernels/code_block.h"

namespace numen {

void boundCodesScalar(const CodeQuery& query, const uint8_t* block, float* bounds) {
  uint16_t sums[kCodeBlock];
  for (size_t place = 0; place < 16; place++) {
    uint32_t low = 0, high = 0;
    for (size_t group = 0; group < query.layout.alongs(); group += 16) {
      low += query.tables[group + (block[group + place] & 15)];
      high += query.tables[group + (block[group + place] >> 4)];
    }
    sums[place] = static_cast<uint16_t>(low);
    sums[place + 16] = static_cast<uint16_t>(high);
  }
  boundsOfSums(query, block, sums, bounds);
}

}  // namespace numen
