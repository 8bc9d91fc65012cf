#pragma once

#include <array>
#include <cmath>

#include "analysis/profile.h"
#include "segment/corpus.h"
#include "segment/count_code.h"
#include "segment/postings_writer.h"

namespace numen {

// After the counts, the header holds an offset and a length for each section.
inline constexpr size_t kHeaderIntegers = Header::kSections + 2 * kSectionCount;

// What a profile derives from a corpus. Each thread writes a range of the postings.
struct PostingsSections {
  std::vector<PostingsWriter> ranges;
  std::vector<float> scales;
  std::vector<uint32_t> features;
};

// A hash table from key to words.
struct WordIndexes {
  std::vector<uint32_t> keyOffsets;
  Growing<uint32_t> keyWords;
};

// What a field of this many words multiplies its score by.
inline double scaleOf(double length) { return 1 / std::sqrt(std::sqrt(length + kLengthOffset)); }

// One posting list for each word, which starts with its numbers of documents and of occurrences.
PostingsSections textPostings(const Corpus& corpus, const Occurrences& occurrences, CountCode code, size_t threads);

// One posting list for each feature. Grams are hashed once for each distinct word, not for each occurrence.
PostingsSections paperPostings(const Profile& profile, const Corpus& corpus, const Occurrences& occurrences,
                               size_t threads);

WordIndexes writeLexicon(const Profile& profile, const Corpus& corpus);

Growing<uint8_t> writeSections(const Corpus& corpus, const PostingsSections& postings, const WordIndexes& indexes,
                               size_t threads);

}  // namespace numen
