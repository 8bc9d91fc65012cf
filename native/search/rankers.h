#pragma once

#include "search/placed_terms.h"
#include "search/top_hits.h"

namespace numen {

// The dot product of the query with every document of each segment.
void rankAll(std::span<const SegmentScope> scopes, const Vocabulary&, const PaperQuery& query, TopHits& top);

// Exact top-k: bounds the documents from the postings, and scores those whose bound could still win.
void rankAll(std::span<const SegmentScope> scopes, const Vocabulary& vocabulary, const TextQuery& query, TopHits& top);

}  // namespace numen
