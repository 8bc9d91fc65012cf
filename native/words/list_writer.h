#pragma once

#include "segment/reader.h"

namespace numen {

// The word list of some segments: each of their words once, with its counts, its keys, and where it lies in each.
std::shared_ptr<SegmentReader> writeWordList(const Profile& profile,
                                             std::span<const std::shared_ptr<SegmentReader>> segments,
                                             size_t threads = 1);

}  // namespace numen
