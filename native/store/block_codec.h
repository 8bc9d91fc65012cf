// Blocks of literals and matches, coded as in LZ4. A match may reach back into a dictionary that precedes the block.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "store/format.generated.h"

namespace numen {

// Both directions copy this many bytes at a time, and so write past what they mean to.
inline constexpr size_t kCopySlack = 16;
// The room that one compressed block needs.
inline constexpr size_t kMostPackedBlockBytes = kStoredBlockBytes + kStoredBlockBytes / 255 + 2 + kCopySlack;

// Too large for a thread's stack under musl.
class BlockCompressor {
 public:
  // It must be kDictionaryBytes long.
  void setDictionary(const uint8_t* dictionary);
  // Takes up to kStoredBlockBytes, and returns the end of what it wrote.
  uint8_t* compress(std::span<const uint8_t> block, uint8_t* out);

 private:
  // By hash, the last position in the window that had it.
  std::array<uint16_t, size_t{1} << kMatchHashBits> table_{};
  // The dictionary and then the block.
  std::array<uint8_t, kDictionaryBytes + kStoredBlockBytes + kCopySlack> window_{};
};

// Decodes a block until it has `wanted` bytes, and tells whether it was sound so far. `out` needs room for
// kLongBlockBytes + kCopySlack.
[[nodiscard]] bool decompressBlock(std::span<const uint8_t> block, std::span<const uint8_t> dictionary, size_t wanted,
                                   uint8_t* out);
// Starts to load the parts of the dictionary that those bytes copy. Each would hold up the decoding for a cache miss.
void prefetchMatches(std::span<const uint8_t> block, std::span<const uint8_t> dictionary, size_t wanted);

}  // namespace numen
