#pragma once

#include <vector>

#include "segment/header.h"

namespace numen {

// Integers that can be read in any order. Each block holds how far its values lie above their least, in as few bits as
// that takes. A directory gives each block's start and then that least value, and ends with where the last block ends.
// Starts count in eight bytes, so the difference of two is a block's number of bits to a value.
class PackedTable {
 public:
  static std::vector<uint32_t> pack(std::span<const uint32_t> values);
  static size_t blocksFor(size_t count) { return (count + kTableBlock - 1) / kTableBlock; }

  PackedTable(const Pages& pages, Extent section);
  // For values whose directory is not in the file.
  PackedTable(const Pages& pages, size_t bitsOffset, uint32_t count, std::vector<uint32_t> directory)
      : pages_(pages),
        bitsOffset_(bitsOffset),
        count_(count),
        owned_(std::move(directory)),
        directory_(owned_.data()) {}
  PackedTable(const PackedTable&) = delete;

  uint32_t size() const { return count_; }

  NUMEN_INLINE uint32_t operator[](size_t position) const {
    const Cell cell = cellOf(position);
    return cell.valueFrom(bitsOf(cell));
  }

  // The value at a position, and the next.
  NUMEN_INLINE std::pair<uint32_t, uint32_t> pairAt(size_t position) const {
    const Cell cell = cellOf(position);
    const uint64_t bits = bitsOf(cell);
    const bool holdsBoth = (position + 1) % kTableBlock != 0 && position + 1 < count_ && cell.width <= kPairedWidth;
    if (!holdsBoth) [[unlikely]]
      return {cell.valueFrom(bits), after(position)};
    return {cell.valueFrom(bits), cell.valueFrom(bits >> cell.width)};
  }

  // The least value of a position's block.
  uint32_t leastNear(size_t position) const { return cellOf(position).least; }

  // A value takes two loads, of which the first finds its block.
  void prefetchBlock(size_t position) const {
    numen::prefetch(directory_ + std::min<size_t>(position, count_) / kTableBlock * 2);
  }
  NUMEN_INLINE void prefetch(size_t position) const { pages_.prefetch(bitsOffset_ + cellOf(position).bit / 8); }

 private:
  // Eight bytes hold two values this wide, at whatever bit the first starts.
  static constexpr uint32_t kPairedWidth = 28;

  struct Cell {
    size_t bit;
    uint32_t width, least;

    uint32_t valueFrom(uint64_t bits) const { return least + static_cast<uint32_t>(bits & ~(~0ull << width)); }
  };

  uint32_t after(size_t position) const;

  NUMEN_INLINE Cell cellOf(size_t position) const {
    if (position >= count_) pages_.fail("an offset is out of range");
    const uint32_t* block = directory_ + position / kTableBlock * 2;
    // Only in a damaged table could it be too wide to shift by.
    const uint32_t width = (block[2] - block[0]) % 64;
    return {size_t{block[0]} * 64 + position % kTableBlock * width, width, block[1]};
  }

  NUMEN_INLINE uint64_t bitsOf(const Cell& cell) const {
    return loadUnaligned<uint64_t>(pages_.need(bitsOffset_ + cell.bit / 8, 8)) >> cell.bit % 8;
  }

  const Pages& pages_;
  size_t bitsOffset_ = 0;
  uint32_t count_ = 0;
  std::vector<uint32_t> owned_;
  const uint32_t* directory_ = nullptr;
};

// A section of a segment of any format.
PackedTable tableOf(const Pages& pages, const SegmentHeader& header, uint32_t section);

}  // namespace numen
