// Vectors are rows in the form of src/engine/vectors.ts.
#pragma once

#include "kernels/kernels.h"

namespace numen {

struct VectorSpace {
  // 0 where the index has no vectors.
  uint64_t dimension = 0;
  uint32_t precision = Precision::kFloat32;
  bool isApproximate = false;

  bool isSparse() const { return precision == Precision::kSparse; }
  bool isScaled() const { return precision != Precision::kFloat32; }

  static size_t inWholeSteps(size_t count) { return (count + kVectorStep - 1) / kVectorStep * kVectorStep; }

  // Of a dense row, before its scale.
  size_t valueBytes() const {
    if (precision == Precision::kBinary) return inWholeSteps((dimension + 7) / 8);
    return inWholeSteps(precision == Precision::kInt8 ? dimension : dimension * sizeof(float));
  }
  size_t rowBytes() const { return valueBytes() + (isScaled() ? sizeof(float) : 0); }
  // How many values a rotated vector has.
  size_t width() const { return inWholeSteps(dimension); }
};

// A sparse row: its number of values, their ascending indices, and the values.
struct SparseRow {
  const uint8_t* bytes;

  size_t size() const { return loadUnaligned<uint32_t>(bytes); }
  size_t byteLength() const { return 4 + 8 * size(); }
  uint32_t index(size_t at) const { return loadUnaligned<uint32_t>(bytes + 4 + 4 * at); }
  float value(size_t at) const { return loadUnaligned<float>(bytes + 4 + 4 * (size() + at)); }

  static bool fitsIn(std::span<const uint8_t> room) {
    return room.size() >= 4 && SparseRow{room.data()}.byteLength() <= room.size();
  }
};

// Scrambles the bits of a number, where both engines need the same random choices.
inline uint32_t scrambled(uint32_t number) {
  number = (number + 1) * 0x9e3779b1u;
  number = (number ^ number >> 15) * 0x85ebca6bu;
  number = (number ^ number >> 13) * 0xc2b2ae35u;
  return number ^ number >> 16;
}

}  // namespace numen
