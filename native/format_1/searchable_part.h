// Reads the searchable part of a format 1 segment, and gives each section the shape that it has in later formats.
#pragma once

#include "segment/packed_table.h"

namespace numen::format1 {

inline constexpr uint32_t kOnlyExtraBit = 1 << 30;

bool isUsedBy(const Pages& pages);
SegmentHeader readHeader(const Pages& pages);

// A plain array of 32-bit integers, read in place.
PackedTable tableOf(const Pages& pages, Extent section);

}  // namespace numen::format1
