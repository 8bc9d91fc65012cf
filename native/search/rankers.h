#pragma once

#include "search/query.h"
#include "search/top_hits.h"

namespace numen {

// The dot product of the query with every document of a segment.
void rankSegment(const SegmentScope& scope, const PaperQuery& query, TopHits& top);

// Exact top-k: bounds every document from the postings, and scores those whose bound could still win.
void rankSegment(const SegmentScope& scope, const TextQuery& query, TopHits& top);

}  // namespace numen
