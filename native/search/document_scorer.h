#pragma once

#include "search/term_finder.h"

namespace numen {

inline double saturate(double count, double saturation) { return count * (saturation + 1) / (count + saturation); }

// The `text` score of a document by its words. This defines the score; postings only bound it.
class DocumentScorer {
 public:
  DocumentScorer(const TextQuery& query, const SearchedFields& fields);

  // `scales` are the segment's, in the order of the searched fields.
  float score(std::span<const Occurrence> found, std::span<const float* const> scales, uint32_t document);

 private:
  // Similarities are in units of kFullSimilarity.
  struct Counts {
    uint32_t exact = 0;
    // The sum of the similarities of the others.
    uint64_t near = 0;
    uint32_t completion = 0;
  };

  // What a field holds of one term.
  struct Tally {
    Counts placed, extra;
    uint32_t respelt = 0, lead = 0;
    bool isTouched = false;
  };

  void tally(std::span<const Occurrence> found, size_t at);
  double worthOf(const Term& term, Tally tally, double nearShare) const;
  void endField(double nearShare, double scale);
  // `part` is a term, or a bonus after the terms.
  void add(uint32_t part, double worth);

  const TextQuery& query_;
  const SearchedFields& fields_;
  std::vector<Tally> tallies_;
  // By term, the first bonus whose phrase ends with it; and by bonus, the next. Each is one more than a position.
  std::vector<uint32_t> firstBonuses_, nextBonuses_;
  // By bonus, the best product of the similarities of its last two words.
  std::vector<uint32_t> products_;
  // By part, the most that a field has given it.
  std::vector<double> bests_;
  Growing<uint32_t> touched_, earned_, scored_;
  double total_ = 0;
};

}  // namespace numen
