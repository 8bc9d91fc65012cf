#pragma once

#include <array>
#include <cmath>

#include "analysis/profile.h"
#include "segment/corpus.h"
#include "segment/count_code.h"
#include "segment/name_list.h"
#include "segment/postings_writer.h"
#include "segment/token_streams.h"
#include "vectors/vector_sections.h"

namespace numen {

// What a profile derives from a corpus. Each thread writes a range of the postings.
struct PostingsSections {
  std::vector<PostingsWriter> ranges;
  std::vector<float> scales;
  std::vector<uint32_t> features;
};

// What a field of this many words multiplies its score by.
inline double scaleOf(double length) { return 1 / std::sqrt(std::sqrt(length + kLengthOffset)); }

// One posting list for each word, which starts with its numbers of documents and of occurrences.
PostingsSections textPostings(const Corpus& corpus, const Occurrences& occurrences, CountCode code, size_t threads);

// One posting list for each feature. Grams are hashed once for each distinct word, not for each occurrence.
PostingsSections paperPostings(const Profile& profile, const Corpus& corpus, const Occurrences& occurrences,
                               size_t threads);

Growing<uint8_t> writeSections(const Corpus& corpus, const PostingsSections& postings, const NameList& names,
                               std::span<const TokenStreams> streams, const VectorSections& vectors, size_t threads);

}  // namespace numen
