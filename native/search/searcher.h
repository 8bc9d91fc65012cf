#pragma once

#include "search/query.h"
#include "vectors/nearest.h"
#include "words/completions.h"
#include "words/lookup.h"

namespace numen {

struct Questions {
  SearchedFields fields;
  // Whether they are all that the index has.
  bool isEveryField;
  std::vector<Probe> probes;
  std::vector<SoughtName> names;
};

// Searches a fixed list of segments, from any number of threads. Empty `masks` stand for the live documents.
class Searcher {
 public:
  Searcher(Profile profile, Segments segments, Masks live, std::vector<ListedSegments> lists);

  const Segments& segments() const { return segments_; }
  const Vocabulary& vocabulary() const { return vocabulary_; }

  // The numbers start with 1 for each name that a document has, or else 0, and go on as `numen::lookUp` has them.
  Answer lookUp(const Questions& questions, const Masks& masks, Allowance allowance) const;
  std::vector<ListedWord> complete(std::string_view prefix, size_t limit, const Masks& masks) const {
    return commonestCompletions(vocabulary_, orLive(masks), live_, prefix, limit);
  }
  std::vector<std::string_view> wordsAt(size_t address, std::span<const uint8_t> fields) const;
  std::vector<Hit> rank(const Ranking& ranking, const Masks& masks) const;
  std::vector<std::vector<Hit>> nearest(const VectorQueries& queries, const Masks& masks, size_t threads) const {
    return findNearest(profile_, segments_, orLive(masks), queries, threads);
  }
  // The documents that meet the first condition.
  Masks match(const Matching& matching, const Masks& masks) const;
  // The position of the first condition that any document meets, or their number.
  size_t firstMet(const Matching& matching, const Masks& masks) const;

 private:
  const Masks& orLive(const Masks& masks) const { return masks.empty() ? live_ : masks; }
  SegmentScope scopeOf(uint32_t position, const Masks& masks, const SearchedFields& fields) const {
    return {*profile_.kernels,           *segments_[position], position, orLive(masks)[position], fields,
            CountCode(profile_.analyser)};
  }
  bool hasName(const SoughtName& name, const SearchedFields& fields, const Masks& masks) const;

  Profile profile_;
  Segments segments_;
  Masks live_;
  Vocabulary vocabulary_;
  size_t removedCount_ = 0;
};

}  // namespace numen
