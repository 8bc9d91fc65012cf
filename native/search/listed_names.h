#pragma once

#include <optional>

#include "analysis/name_match.h"
#include "segment/reader.h"

namespace numen {

// The documents that may have a name which the key matches, from the segment's name list. Some come more than once.
// There is no answer where many names start alike, since the list does not hold them all.
std::optional<std::vector<uint32_t>> listedHoldersOf(const NameKey& key, const SegmentReader& segment);

}  // namespace numen
