#pragma once

#include "search/matcher.h"
#include "search/name_finder.h"
#include "search/score_bounds.h"

namespace numen {

// A document that could reach the page.
struct Candidate {
  float bound;
  uint32_t address;
  // The bound that it has if no name of it matches.
  float unnamedBound;
  bool isNamed, isDoubtful;
};

// Finds the candidates of one segment after another, for one query.
class CandidateFinder {
 public:
  explicit CandidateFinder(const TextQuery& query) : query_(query), wasRead_(query.terms.size(), !query.condition) {}

  // By term: whether its postings were read in the last segment that had it.
  std::span<const uint8_t> wasRead() const { return wasRead_; }

  // Appends every match whose bound reaches the threshold.
  void findAll(SegmentSearch& search, Matcher& matcher, float threshold, Growing<Candidate>& found);
  // Appends those that are likely to be among the best `count`, by some terms alone or by their names. Their bounds may
  // be too low. Tells how many it has seen.
  size_t findLikely(const SegmentSearch& search, std::span<const uint8_t> terms, size_t count,
                    Growing<Candidate>& found);

 private:
  // A document whose bound is still being narrowed.
  struct Open {
    uint16_t document;
    // `reach` is what a sum of 1 in every field would score.
    float byWords, reach, byName, factor;

    float byWordsWith(float unread) const { return byWords + unread * reach; }

    // As `combineScores`. Both parts have a margin that covers the rounding.
    float boundWith(float unread) const {
      const float words = byWordsWith(unread);
      return (std::max(words, byName) + std::min(words, byName) * (1.0f / kTieBreakDivisor)) * factor;
    }
  };

  void start(const SegmentScope& scope);
  Open open(const SegmentScope& scope, uint32_t document, float byWords, float byName) const;
  double readDeferred(const SegmentSearch& search, ScoreBounds& bounds, double unread, float threshold);
  bool listFew(const SegmentSearch& search, const Bitmap& mask);
  double leastNameScore(const SegmentSearch& search, double threshold) const;
  void findUnder(const SegmentSearch& search, const Bitmap& mask, float threshold, Growing<Candidate>& found);

  const TextQuery& query_;
  std::vector<uint8_t> wasRead_;
  std::vector<FieldHere> fields_;
  double reach_ = 0;
  ReadingOrder order_;
  Growing<Open> open_;
  Growing<uint16_t> documents_;
};

}  // namespace numen
