// Mirrors src/engine/fallback/vectors/rotation.ts, which explains it.
#pragma once

#include "vectors/space.h"

namespace numen {

class Rotation {
 public:
  explicit Rotation(const VectorSpace& space);

  // The result lasts until the next call.
  std::span<const float> of(const uint8_t* row);

 private:
  void decode(const uint8_t* row);

  VectorSpace space_;
  std::vector<float> signs_, values_, mixed_;
};

// Rounds values to bytes, the largest to 127 or -127, and gives what one unit of those stands for.
float roundToBytes(std::span<const float> values, int8_t* bytes);

}  // namespace numen
