#pragma once

#include "search/query.h"

namespace numen {

// Reads the numbers that src/engine/native/plan-writer.ts writes. A list is its length and then its items.
class PlanReader {
 public:
  explicit PlanReader(std::span<const double> numbers) : numbers_(numbers) {}

  std::vector<Ranking> rankings() { return list(&PlanReader::ranking); }

  Matching matching() {
    Matching result{{}, list(&PlanReader::field)};
    if (integer(1)) {
      result.condition = list(&PlanReader::feature);
    } else {
      result.condition = TextCondition{list(&PlanReader::phrases), phrases()};
    }
    return result;
  }

 private:
  double number() {
    if (at_ == numbers_.size()) throw std::invalid_argument("The plan is cut short");
    return numbers_[at_++];
  }

  uint32_t integer(size_t most = UINT32_MAX) {
    const double value = number();
    if (!(value >= 0 && value <= static_cast<double>(most))) throw std::invalid_argument("The plan is out of range");
    return static_cast<uint32_t>(value);
  }

  template <typename Item>
  std::vector<Item> list(Item (PlanReader::*readItem)(), size_t most = UINT32_MAX) {
    std::vector<Item> items(integer(std::min(most, numbers_.size() - at_)));
    for (Item& item : items) item = (this->*readItem)();
    return items;
  }

  FieldWeight field() { return {integer(kMaxFields - 1), number()}; }
  WeightedFeature feature() { return {integer(), number()}; }
  Member member() { return {integer(), integer(), integer(kFullSimilarity)}; }
  Term term() { return {members(), number(), number(), number(), number()}; }
  Phrase phrase() { return list(&PlanReader::members); }
  std::vector<Phrase> phrases() { return list(&PlanReader::phrase); }

  Members members() {
    Members found = list(&PlanReader::member);
    std::sort(found.begin(), found.end(), [](const Member& a, const Member& b) {
      return a.segment != b.segment ? a.segment < b.segment : a.similarity > b.similarity;
    });
    return found;
  }

  Ranking ranking() {
    Ranking result{{}, list(&PlanReader::field), integer()};
    if (integer(1)) {
      result.query = list(&PlanReader::feature);
    } else {
      result.query = TextQuery{list(&PlanReader::term, kMaxTerms), number()};
    }
    return result;
  }

  std::span<const double> numbers_;
  size_t at_ = 0;
};

}  // namespace numen
