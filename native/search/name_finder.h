#pragma once

#include "search/query.h"
#include "search/top_hits.h"
#include "words/word_walk.h"

namespace numen {

struct NamedDocument {
  uint32_t document;
  float bound;
};

// The name list tells which documents to read. Where it is crowded, a name's first word is found among the segment's
// words, and the postings tell which documents have a name that starts with that word.
class NameFinder {
 public:
  NameFinder(const SegmentScope& scope, const Bitmap& mask) : scope_(scope), mask_(mask) {}

  // The documents under the mask that may have a matching name, in order, each with the most that it can score.
  // It leaves out any that cannot score `least`.
  std::vector<NamedDocument> candidates(std::span<const SoughtName> names, double least = 0);
  // Offers those that the name list has. Tells whether it has them all.
  bool offerListed(std::span<const SoughtName> names, TopHits& best) const;

 private:
  // Calls `visit(document, bound)`. Gives the most that a name which is not listed can score.
  template <typename Visit>
  double forEachListed(const SoughtName& name, double least, Visit visit) const;
  void addByFirstWord(const SoughtName& name, double least, double most);
  std::optional<Bitmap> holdersOfNext(const NameKey& key, const WordWalk::Found& first) const;
  template <typename Visit>
  void forEachName(uint32_t firstWord, Visit visit) const;

  const SegmentScope& scope_;
  const Bitmap& mask_;
  // A document may come several times.
  std::vector<NamedDocument> candidates_;
};

}  // namespace numen
