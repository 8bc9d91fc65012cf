#include "kernels/products.h"

namespace numen {

void multiplyFloatsScalar(const Tile& tile) {
  multiplyEach(tile, [](const uint8_t* a, const uint8_t* b, size_t length) {
    float lanes[16] = {}, sum = 0;
    for (size_t at = 0; at < length; at += sizeof lanes) {
      for (size_t lane = 0; lane < 16; lane++)
        lanes[lane] += loadUnaligned<float>(a + at + lane * 4) * loadUnaligned<float>(b + at + lane * 4);
    }
    for (const float lane : lanes) sum += lane;
    return sum;
  });
}

void multiplyBytesScalar(const Tile& tile) {
  multiplyEach(tile, [](const uint8_t* a, const uint8_t* b, size_t length) {
    int64_t sum = 0;
    for (size_t at = 0; at < length; at += kVectorStep) {
      int32_t part = 0;
      for (size_t i = 0; i < kVectorStep; i++) part += static_cast<int8_t>(a[at + i]) * static_cast<int8_t>(b[at + i]);
      sum += part;
    }
    return sum;
  });
}

void multiplyBitsScalar(const Tile& tile) { multiplyEach(tile, countSharedBits); }

}  // namespace numen
