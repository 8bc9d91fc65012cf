#pragma once

#include "search/query.h"
#include "search/word_walk.h"

namespace numen {

struct NamedDocument {
  uint32_t document;
  float bound;
};

// The name list tells which documents to read. Where it is crowded, a name's first word is found in the word list, and
// the postings tell which documents have a name that starts with that word.
class NameFinder {
 public:
  NameFinder(const SegmentScope& scope, std::span<const NameKey> keys);

  // The documents under the mask that may have a matching name, in order, each with the most that it can score.
  // It leaves out any that cannot score `least`.
  std::vector<NamedDocument> candidates(double least = 0);
  // The best of a document's names, or 0 if none matches.
  float scoreOf(uint32_t document);

 private:
  void addCandidates(const NameKey& key, const Letters& typed, double least);
  bool isConsidered(uint32_t document) const {
    return document < scope_.segment.documentCount() && (scope_.mask.empty() || hasBit(scope_.mask, document));
  }
  std::optional<Bitmap> holdersOfNext(const NameKey& key, const WordWalk::Found& first) const;
  template <typename Visit>
  void forEachName(uint32_t firstWord, Visit visit) const;
  double worthOf(std::span<const uint32_t> tokens);

  const SegmentScope& scope_;
  std::span<const NameKey> keys_;
  std::vector<Letters> typed_;
  std::array<double, kMaxFields> weights_{};
  // A document may come several times.
  std::vector<NamedDocument> candidates_;
  Letters name_;
  std::vector<uint32_t> lastTokens_;
  double lastWorth_ = 0;
};

inline double combineScores(double byWords, double byName) {
  return byName > 0 ? std::max(byWords, byName) + std::min(byWords, byName) / kTieBreakDivisor : byWords;
}

}  // namespace numen
