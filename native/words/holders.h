// The documents of one segment that hold a word. An empty mask stands for them all.
#pragma once

#include <bitset>
#include <optional>

#include "segment/reader.h"

namespace numen {

using FieldSet = std::bitset<kMaxFields>;

uint32_t countHolders(const SegmentReader& segment, uint32_t ordinal, const Bitmap& mask,
                      const std::optional<FieldSet>& fields);
bool hasHolder(const SegmentReader& segment, uint32_t ordinal, const Bitmap& mask,
               const std::optional<FieldSet>& fields);
// Whether a live document has the word as it was written, and not just as an extra word.
bool isWritten(const SegmentReader& segment, uint32_t ordinal, const Bitmap& live);

// The documents that lack a word in some fields.
Bitmap outsidersOf(const SegmentReader& segment, uint32_t ordinal, const std::optional<FieldSet>& fields);

}  // namespace numen
