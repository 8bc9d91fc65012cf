// Compares the AVX-512 loops with the scalar ones, on a CPU that need not have those instructions.
#include <cmath>
#include <cstdio>
#include <random>

#include "kernels/code_block.h"
#include "kernels/products.h"

namespace numen {

// The AVX-512 kernel takes its other loops from this one.
const Kernels& avx2Kernels() {
  static const Kernels none{};
  return none;
}

namespace {

std::mt19937 generator(1);
size_t checks = 0, failures = 0;

void expect(bool holds, const char* what, size_t length) {
  checks++;
  if (!holds && failures++ < 10) std::printf("%s differ at length %zu\n", what, length);
}

// With `isExtreme`, signed bytes are all 127 or all -127, which would show an overflow.
std::vector<uint8_t> randomRows(uint32_t precision, size_t size, bool isExtreme) {
  std::vector<uint8_t> bytes(size);
  const int extreme = generator() % 2 ? 127 : -127;
  for (uint8_t& byte : bytes)
    byte = static_cast<uint8_t>(isExtreme ? extreme : static_cast<int>(generator() % 255) - 127);
  for (size_t at = 0; precision == Precision::kFloat32 && at < size; at += 4) {
    const float value = std::uniform_real_distribution<float>(-1, 1)(generator);
    std::memcpy(&bytes[at], &value, 4);
  }
  return bytes;
}

void compareProducts(uint32_t precision, size_t length, size_t rowCount, size_t queryCount, bool isExtreme = false) {
  void (*const plain[])(const Tile&) = {multiplyFloatsScalar, multiplyBytesScalar, multiplyBitsScalar};
  const auto rows = randomRows(precision, length * rowCount, isExtreme);
  const auto queries = randomRows(precision, length * queryCount, isExtreme);
  std::vector<const uint8_t*> pointers;
  for (size_t row = 0; row < rowCount; row++) pointers.push_back(&rows[row * length]);
  std::vector<float> wanted(rowCount * queryCount), found(wanted.size(), NAN), alone(rowCount, NAN);
  plain[precision]({pointers, queries.data(), queryCount, length, length, wanted.data()});
  avx512Kernels().multiply[precision]({pointers, queries.data(), queryCount, length, length, found.data()});
  avx512Kernels().multiply[precision]({pointers, queries.data(), 1, length, length, alone.data()});
  const float tolerance = precision == Precision::kFloat32 ? 1e-4f : 0;
  for (size_t at = 0; at < wanted.size(); at++)
    expect(std::abs(found[at] - wanted[at]) <= tolerance, "Products", length);
  expect(std::equal(alone.begin(), alone.end(), found.begin()), "A query alone and in a batch", length);
}

void compareBounds(size_t width) {
  const CodeBlock layout{width};
  auto block = randomRows(Precision::kBinary, layout.alongs(), false);
  const auto factors = randomRows(Precision::kFloat32, layout.bytes() - layout.alongs(), false);
  block.insert(block.end(), factors.begin(), factors.end());
  std::vector<uint8_t> tables(layout.alongs());
  for (uint8_t& entry : tables) entry = static_cast<uint8_t>(kMostInTable - generator() % 16);
  float wanted[kCodeBlock], found[kCodeBlock];
  const CodeQuery query{tables.data(), layout, 0.25, -3, 0.5, 0.125};
  boundCodesScalar(query, block.data(), wanted);
  avx512Kernels().boundCodes(query, block.data(), found);
  expect(std::equal(wanted, wanted + kCodeBlock, found), "Bounds", width);
}

}  // namespace
}  // namespace numen

int main() {
  using namespace numen;
  for (const uint32_t precision : {Precision::kFloat32, Precision::kInt8, Precision::kBinary}) {
    for (const size_t length : {64, 384, 4096, 4160, 8256}) {
      for (const size_t rowCount : {1, 3, 4, 9}) {
        for (const size_t queryCount : {1, 2, 6, 13}) compareProducts(precision, length, rowCount, queryCount);
      }
    }
    compareProducts(precision, 4160, 5, 80);
  }
  for (size_t round = 0; round < 4; round++) compareProducts(Precision::kInt8, 300'032, 1, 1, true);
  for (const size_t width : {64, 128, 384, 4096}) compareBounds(width);
  std::printf("%zu of %zu comparisons of the emulated AVX-512 kernel differ\n", failures, checks);
  return failures > 0;
}
