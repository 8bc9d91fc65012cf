// What TypeScript plans; src/engine/engine.ts describes each part.
#pragma once

#include <variant>
#include <vector>

#include "segment/reader.h"

namespace numen {

struct MatchedWord {
  uint32_t segment, ordinal, similarity, documents;
};

// In segment order, and within a segment most similar first.
using MatchedWords = std::vector<MatchedWord>;

struct Term {
  MatchedWords matched;
  double weight, exactWeight, leadWeight, pairWeight;
};

struct TextQuery {
  std::vector<Term> terms;
  double saturation;
};

struct WeightedFeature {
  uint32_t feature;
  double weight;
};

using PaperQuery = std::vector<WeightedFeature>;

struct FieldWeight {
  uint32_t field;
  double weight;
};

struct Ranking {
  std::variant<TextQuery, PaperQuery> query;
  std::vector<FieldWeight> fields;
  size_t limit;
};

using Phrase = std::vector<MatchedWords>;

struct TextCondition {
  std::vector<std::vector<Phrase>> clauses;
  std::vector<Phrase> excluded;
};

struct Matching {
  std::variant<TextCondition, PaperQuery> condition;
  std::vector<FieldWeight> fields;
};

// One segment, as one search sees it.
struct SegmentScope {
  const Kernels& kernels;
  const SegmentReader& segment;
  // Its position among the searcher's segments.
  uint32_t position;
  const Bitmap& mask;
  std::span<const FieldWeight> fields;

  uint64_t addressOf(uint32_t document) const { return uint64_t{position} * kSegmentCapacity + document; }

  std::span<const MatchedWord> wordsOf(const MatchedWords& matched) const {
    const auto first = std::partition_point(matched.begin(), matched.end(),
                                            [&](const MatchedWord& word) { return word.segment < position; });
    return {first, std::partition_point(first, matched.end(),
                                        [&](const MatchedWord& word) { return word.segment == position; })};
  }
};

}  // namespace numen
