// What TypeScript plans; src/engine/engine.ts describes each part.
#pragma once

#include <optional>
#include <ranges>
#include <variant>
#include <vector>

#include "analysis/name_match.h"
#include "segment/reader.h"

namespace numen {

struct MatchedWord {
  uint32_t segment, ordinal, similarity, documents, words;

  auto ordinals() const { return std::views::iota(ordinal, ordinal + words); }
};

// In segment order, and within a segment most similar first.
using MatchedWords = std::vector<MatchedWord>;

// Raises a bound to cover the rounding of single-precision arithmetic.
inline constexpr double kMargin = 1.0001;

struct Term {
  MatchedWords matched;
  double weight, exactWeight, leadWeight, pairWeight;
  uint32_t phraseLength;
  bool prefersExact, ignoresExtras;
};

using Phrase = std::vector<MatchedWords>;

struct TextCondition {
  std::vector<std::vector<Phrase>> clauses;
  std::vector<NameKey> names;
  std::vector<Phrase> required, excluded;
};

struct TextQuery {
  std::vector<Term> terms;
  std::vector<NameKey> names;
  double saturation;
  std::optional<TextCondition> condition = {};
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

// One for each document of a segment, padded to whole blocks.
using Factors = std::vector<float>;

struct Ranking {
  std::variant<TextQuery, PaperQuery> query;
  std::vector<FieldWeight> fields;
  size_t limit;
  // One for each segment, or none.
  std::vector<std::shared_ptr<Factors>> factors;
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
  CountCode countCode;
  // Null if there is no boost.
  const float* factors = nullptr;

  // What the near matches of a term that prefers exact ones count for, in a field of this weight.
  double nearShare(double weight) const { return std::ranges::min(fields, {}, &FieldWeight::weight).weight / weight; }

  SegmentScope under(const Bitmap& other) const {
    return {kernels, segment, position, other, fields, countCode, factors};
  }

  uint64_t addressOf(uint32_t document) const { return uint64_t{position} * kSegmentCapacity + document; }

  std::span<const MatchedWord> wordsOf(const MatchedWords& matched) const {
    const auto first = std::partition_point(matched.begin(), matched.end(),
                                            [&](const MatchedWord& word) { return word.segment < position; });
    return {first, std::partition_point(first, matched.end(),
                                        [&](const MatchedWord& word) { return word.segment == position; })};
  }
};

}  // namespace numen
