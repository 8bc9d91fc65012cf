// A run of stored documents: its tables, its dictionary and its blocks. See docs/format.md.
#pragma once

#include <bit>
#include <string>

#include "segment/pages.h"
#include "store/block_codec.h"

namespace numen {

// Where the parts of a run start.
struct RunLayout {
  RunLayout() = default;
  RunLayout(size_t documentCount, size_t textLength, size_t blockBytes)
      : blockShift(std::countr_zero(blockBytes)),
        dictionaryLength(std::min<size_t>(textLength, kDictionaryBytes)),
        blockCount((textLength - dictionaryLength + blockBytes - 1) >> blockShift),
        blockEnds(kRunHeaderBytes + 4 * documentCount),
        dictionary(blockEnds + 4 * blockCount),
        blocks(dictionary + dictionaryLength) {}

  // For a position in the text, past the dictionary: its block, and its place there.
  size_t blockOf(size_t position) const { return (position - kDictionaryBytes) >> blockShift; }
  size_t placeOf(size_t position) const { return position - kDictionaryBytes - (blockOf(position) << blockShift); }

  size_t blockShift, dictionaryLength, blockCount, blockEnds, dictionary, blocks;
};

// Can be used again, which spares the page faults of new memory.
class RunWriter {
 public:
  // The documents, a line each.
  Growing<uint8_t> text;

  // The result lasts until the next call.
  std::span<const uint8_t> pack();

 private:
  BlockCompressor compressor_;
  Growing<uint8_t> packed_;
};

// Checks every offset that it reads.
class RunReader {
 public:
  // A range of the run's text.
  struct Extent {
    size_t start, end;
  };

  explicit RunReader(std::span<const uint8_t> bytes);
  RunReader(const Pages& pages, size_t start, size_t length);

  Extent extentOf(size_t first, size_t count) const;
  void append(Extent extent, std::string& text) const;

  std::string read(Extent extent) const {
    std::string text;
    text.reserve(extent.end - extent.start);
    append(extent, text);
    return text;
  }

  void prefetchExtent(size_t document) const {
    prefetch(bytes_.data() + std::min(kRunHeaderBytes + 4 * document, bytes_.size()));
  }
  void prefetchBlockEnds(Extent extent) const;
  void prefetchBlocks(Extent extent) const;
  void prefetchDictionary(Extent extent) const;

 private:
  void readHeader();
  std::span<const uint8_t> need(size_t offset, size_t length) const;
  std::span<const uint8_t> packedBlock(size_t block) const;
  // Item `at` of a table of ends, where the one before the first is 0.
  size_t endBefore(size_t table, size_t at) const;
  [[noreturn]] void fail() const;

  std::span<const uint8_t> bytes_;
  const Pages* pages_ = nullptr;
  size_t start_ = 0, documentCount_ = 0, textLength_ = 0;
  RunLayout layout_;
};

}  // namespace numen
