#pragma once

#include "search/query.h"

namespace numen {

// Finds every matching document of a segment, without scores.
Bitmap matchSegment(const SegmentScope& scope, const TextCondition& condition);
Bitmap matchSegment(const SegmentScope& scope, const PaperQuery& query);

}  // namespace numen
