#include "vectors/rotation.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace numen {
namespace {

// The butterflies between whole rows of a matrix with kVectorStep rows.
void mixRows(float* values, size_t rowLength) {
  const size_t width = rowLength * kVectorStep;
  for (size_t gap = rowLength; gap < width; gap *= 2) {
    for (size_t start = 0; start < width; start += 2 * gap) {
      float* __restrict first = values + start, * __restrict second = first + gap;
      for (size_t at = 0; at < gap; at++) {
        const float a = first[at], b = second[at];
        first[at] = a + b;
        second[at] = a - b;
      }
    }
  }
}

}  // namespace

Rotation::Rotation(const VectorSpace& space)
    : space_(space), signs_(kRotationRounds * space.width()), values_(space.width()), mixed_(space.width()) {
  for (uint32_t at = 0; at < signs_.size(); at++) signs_[at] = scrambled(at) & 1 ? -0.125f : 0.125f;
}

void Rotation::decode(const uint8_t* row) {
  const size_t dimension = space_.dimension;
  std::fill(values_.begin() + dimension, values_.end(), 0.0f);
  if (!space_.isScaled()) return void(std::memcpy(values_.data(), row, dimension * sizeof(float)));
  const auto scale = loadUnaligned<float>(row + space_.valueBytes());
  const bool isBinary = space_.precision == Precision::kBinary;
  for (size_t at = 0; at < dimension; at++)
    values_[at] = scale * static_cast<float>(isBinary ? row[at / 8] >> at % 8 & 1 : static_cast<int8_t>(row[at]));
}

std::span<const float> Rotation::of(const uint8_t* row) {
  decode(row);
  const size_t width = values_.size(), rowLength = width / kVectorStep;
  for (size_t round = 0; round < kRotationRounds; round++) {
    const float* signs = signs_.data() + round * width;
    for (size_t column = 0, at = 0; column < rowLength; column++) {
      for (size_t line = 0; line < kVectorStep; line++, at++)
        mixed_[line * rowLength + column] = values_[at] * signs[at];
    }
    mixRows(mixed_.data(), rowLength);
    values_.swap(mixed_);
  }
  return values_;
}

float roundToBytes(std::span<const float> values, int8_t* bytes) {
  // Positive floats order as their bits do, and compilers vectorise the greatest of integers.
  int32_t largestBits = 0;
  for (const float value : values) largestBits = std::max(largestBits, std::bit_cast<int32_t>(value) & INT32_MAX);
  const auto largest = std::bit_cast<float>(largestBits);
  if (!(largest > 0 && std::isfinite(largest))) {
    std::fill_n(bytes, values.size(), 0);
    return 0;
  }
  const double factor = 127.0 / largest;
  for (size_t at = 0; at < values.size(); at++)
    bytes[at] = static_cast<int8_t>(static_cast<int32_t>(values[at] * factor + 128.5) - 128);
  return largest / 127;
}

}  // namespace numen
