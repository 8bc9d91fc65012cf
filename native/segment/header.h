#pragma once

#include <array>
#include <bit>

#include "analysis/constants.generated.h"
#include "segment/pages.h"

namespace numen {

// Where a section lies in its segment, in bytes.
struct Extent {
  uint32_t offset = 0, size = 0;
};

struct SegmentHeader {
  uint32_t version, documentCount, wordCount, totalLength;
  // By tag.
  std::array<Extent, kSectionCount> sections;
};

// Checks that every section lies within the segment.
SegmentHeader readHeader(const Pages& pages);

// Among the word tokens, marks a word that is only ever an extra word. It is the lowest bit that no token needs.
inline uint32_t onlyExtraBitFor(uint32_t wordCount) { return 1u << std::bit_width(kFirstWord + wordCount); }

}  // namespace numen
