// What TypeScript plans; src/engine/engine.ts describes each part.
#pragma once

#include <variant>
#include <vector>

#include "segment/reader.h"

namespace numen {

struct Member {
  uint32_t segment, ordinal, similarity, documents;
};

// In segment order, and within a segment most similar first.
using Members = std::vector<Member>;

struct Term {
  Members members;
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

using Phrase = std::vector<Members>;

struct TextCondition {
  std::vector<std::vector<Phrase>> clauses;
  std::vector<Phrase> excluded;
};

struct Matching {
  std::variant<TextCondition, PaperQuery> condition;
  std::vector<FieldWeight> fields;
};

// One segment, as one search sees it.
struct Scope {
  const Kernels& kernels;
  const SegmentReader& segment;
  // Its position among the searcher's segments.
  uint32_t position;
  const Bitmap& mask;
  std::span<const FieldWeight> fields;

  uint64_t addressOf(uint32_t document) const { return uint64_t{position} * kSegmentCapacity + document; }

  std::span<const Member> membersOf(const Members& members) const {
    const auto first = std::partition_point(members.begin(), members.end(),
                                            [&](const Member& member) { return member.segment < position; });
    return {first, std::partition_point(first, members.end(),
                                        [&](const Member& member) { return member.segment == position; })};
  }
};

}  // namespace numen
