// What TypeScript plans; src/engine/query.ts describes each part.
#pragma once

#include <variant>

#include "search/listed_names.h"
#include "search/top_hits.h"
#include "words/holders.h"
#include "words/word_list.h"

namespace numen {

// Raises a bound to cover the rounding of single-precision arithmetic.
inline constexpr double kMargin = 1.0001;

inline float timesFactor(float product, float factor) { return std::clamp(product * factor, 1e-9f, 1e9f); }

struct MatchedWord {
  uint32_t id, similarity;
};

struct Completions {
  std::string start;
  uint32_t similarity, documents;
};

struct Term {
  // The most similar first.
  std::vector<MatchedWord> words;
  std::optional<Completions> completions;
  uint32_t documents;
  std::optional<FieldSet> fields;
  double weight, exactWeight, leadWeight;
  bool prefersExact, ignoresExtras;

  bool isIn(uint32_t field) const { return !fields || (*fields)[field]; }
};

// Positions among a query's terms.
using Phrase = std::vector<uint32_t>;

struct Bonus {
  Phrase phrase;
  double weight;
};

struct Condition {
  enum Kind : uint32_t { kAll, kAny, kNot, kPhrase, kName };

  Kind kind;
  // Under kNot, none of them may hold.
  std::vector<Condition> parts = {};
  Phrase phrase = {};
  std::vector<SoughtName> names = {};
};

struct TextQuery {
  std::vector<Term> terms;
  std::vector<Bonus> bonuses;
  std::vector<SoughtName> names;
  double saturation;
  std::optional<Condition> condition = {};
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

class SearchedFields {
 public:
  explicit SearchedFields(std::vector<FieldWeight> list) : list_(std::move(list)) {
    for (size_t at = 0; at < list_.size(); at++) {
      places_[list_[at].field] = static_cast<uint16_t>(at + 1);
      lightest = std::min(lightest, list_[at].weight);
      heaviest = std::max(heaviest, list_[at].weight);
    }
  }

  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }
  size_t size() const { return list_.size(); }
  bool has(uint32_t field) const { return places_[field] != 0; }
  // Call only for one that it has.
  size_t placeOf(uint32_t field) const { return places_[field] - 1; }
  double weightOf(uint32_t field) const { return has(field) ? list_[placeOf(field)].weight : 0; }

  double lightest = std::numeric_limits<double>::infinity(), heaviest = 0;

 private:
  std::vector<FieldWeight> list_;
  std::array<uint16_t, kMaxFields> places_{};
};

// A boost's, for one segment.
struct Factors {
  // One for each document, padded to whole blocks.
  std::vector<float> byDocument;
  float greatest;
};

struct Preference {
  // One for each segment.
  Masks masks;
  float factor;
};

struct Ranking {
  SearchedFields fields;
  size_t limit;
  PageStart start;
  std::vector<Preference> preferences;
  // One for each segment, or none.
  std::vector<std::shared_ptr<Factors>> factors;
  std::variant<TextQuery, PaperQuery> query;
};

// Conditions that share their terms.
struct TextConditions {
  std::vector<Term> terms;
  std::vector<Condition> conditions;
};

struct Matching {
  SearchedFields fields;
  std::variant<TextConditions, PaperQuery> query;
};

// One segment, as one search sees it.
struct SegmentScope {
  const Kernels& kernels;
  const SegmentReader& segment;
  // Its position among the searcher's segments.
  uint32_t position;
  const Bitmap& mask;
  const SearchedFields& fields;
  CountCode countCode;
  // Null if there is no boost.
  const Factors* factors = nullptr;
  std::span<const Preference> preferences = {};

  uint64_t addressOf(uint32_t document) const { return uint64_t{position} * kSegmentCapacity + document; }
  float factorOf(uint32_t document) const {
    float factor = factors ? factors->byDocument[document] : 1;
    for (const Preference& preference : preferences)
      factor = hasBit(preference.masks[position], document) ? timesFactor(factor, preference.factor) : factor;
    return factor;
  }
  float greatestFactor() const {
    float factor = factors ? factors->greatest : 1;
    for (const Preference& preference : preferences) factor = timesFactor(factor, std::max(1.0f, preference.factor));
    return factor;
  }
  // Whether a number from a file is that of a document under a mask.
  bool isUnder(const Bitmap& bits, uint32_t document) const {
    return document < segment.documentCount() && (bits.empty() || hasBit(bits, document));
  }
};

}  // namespace numen
