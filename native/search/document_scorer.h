#pragma once

#include <array>

#include "search/query.h"

namespace numen {

inline double saturate(double count, double saturation) { return count * (saturation + 1) / (count + saturation); }

// The `text` score of a document, from its token stream. This defines the score; postings only bound it.
class DocumentScorer {
 public:
  DocumentScorer(const SegmentScope& scope, const TextQuery& query);
  DocumentScorer(const DocumentScorer&) = delete;
  ~DocumentScorer();

  float score(uint32_t document);

 private:
  // Similarities are in units of kFullSimilarity.
  struct Occurrences {
    uint32_t exact = 0;
    // The sum of the similarities of the others.
    uint64_t near = 0;
  };

  // What a field holds of one term.
  struct Tally {
    Occurrences placed, extra;
    uint32_t respelt = 0, lead = 0, pair = 0, lastSimilarity = 0;
    // How many terms stand together in order, up to the last word of this one.
    uint32_t lastRun = 0;
    int32_t lastPosition = -2;
    bool isTouched = false;
  };

  struct Link {
    uint32_t token, term, similarity, next;
  };

  // Each thread has one, and a scorer leaves it as it found it.
  struct Tables {
    Tables();
    // For each token, its first link plus one.
    std::vector<uint32_t> firstLinks;
    // 1 for each unit that needs a closer look: a query's word, a marker, or the start of a long token.
    std::array<uint8_t, 65536> notable;
    Growing<uint32_t> found;
  };

  static Tables& tablesOfThisThread();
  void tally(uint32_t firstLink, int32_t position);
  double worthOf(const Term& term, Tally tally, double nearShare) const;
  double endField(uint32_t field, uint32_t document);

  const SegmentScope& scope_;
  const TextQuery& query_;
  Tables& tables_;
  Growing<Link> links_;
  std::vector<Tally> tallies_;
  std::vector<uint32_t> touched_;
  std::array<const float*, kMaxFields> scales_{};
  std::array<double, kMaxFields> weights_;
  double leastWeight_;
};

}  // namespace numen
