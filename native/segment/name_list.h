// The names of a segment, sorted by how they start. It leads a search straight to the few that are worth reading.
#pragma once

#include "segment/corpus.h"

namespace numen {

inline constexpr uint32_t kSignBits = 4, kOutlineLetters = 2 * kNameStartLetters, kLongestOutline = 255;

// What the name list knows of a name.
struct Outline {
  // The low four bits of each of its first code points, with the first highest.
  uint64_t signs = 0;
  // A bit for each of those that ends a word, with the first lowest.
  uint32_t ends = 0;
  // In code points.
  uint32_t length = 0;

  void append(std::string_view word);
  // The same, given the outline of that word alone.
  void append(const Outline& word);

  uint32_t shapeIn(uint32_t field) const { return ends << 16 | field << 8 | std::min(length, kLongestOutline); }
  static Outline of(uint32_t start, uint32_t tail, uint32_t shape) {
    return {uint64_t{start} << 32 | tail, shape >> 16, shape & 255};
  }
  static uint32_t fieldOf(uint32_t shape) { return shape >> 8 & 255; }
};

struct NameList {
  Growing<uint32_t> starts, tails, shapes;
  Growing<uint16_t> documents;
};

NameList writeNameList(const Corpus& corpus);

}  // namespace numen
