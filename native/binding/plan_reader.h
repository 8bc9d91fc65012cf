#pragma once

#include "analysis/unicode.h"
#include "search/query.h"

namespace numen {

// Reads the numbers that src/engine/native/plan-writer.ts writes. A list is its length and then its items.
class PlanReader {
 public:
  // A ranking names its factors by their positions in `factors`.
  explicit PlanReader(std::span<const uint32_t> numbers, std::vector<std::shared_ptr<Factors>> factors = {})
      : numbers_(numbers), factors_(std::move(factors)) {}

  std::vector<Ranking> rankings() { return list(&PlanReader::ranking); }

  Matching matching() {
    Matching result{{}, list(&PlanReader::field)};
    if (integer(1)) {
      result.condition = list(&PlanReader::feature);
    } else {
      result.condition = condition();
    }
    return result;
  }

 private:
  const uint32_t* take(size_t count) {
    if (count > numbers_.size() - at_) throw std::invalid_argument("The plan is cut short");
    return numbers_.data() + std::exchange(at_, at_ + count);
  }

  double number() { return loadUnaligned<double>(take(2)); }

  uint32_t integer(size_t most = UINT32_MAX) {
    const uint32_t value = *take(1);
    if (value > most) throw std::invalid_argument("The plan is out of range");
    return value;
  }

  template <typename Item>
  std::vector<Item> list(Item (PlanReader::*readItem)(), size_t most = UINT32_MAX) {
    std::vector<Item> items(integer(std::min(most, numbers_.size() - at_)));
    for (Item& item : items) item = (this->*readItem)();
    return items;
  }

  FieldWeight field() { return {integer(kMaxFields - 1), number()}; }
  WeightedFeature feature() { return {integer(), number()}; }

  Term term() {
    return {matched(), number(), number(), number(), number(), integer(), integer(1) == 1, integer(1) == 1};
  }
  NameKey name() { return {text(), integer(1) == 1, number(), number(), number(), number(), number(), number()}; }
  std::vector<NameKey> names() { return list(&PlanReader::name); }
  std::shared_ptr<Factors> factors() { return factors_.at(integer()); }
  Phrase phrase() { return list(&PlanReader::matched); }
  std::vector<Phrase> phrases() { return list(&PlanReader::phrase); }

  TextCondition condition() { return {list(&PlanReader::phrases), names(), phrases(), phrases()}; }

  // A list of code points.
  std::string text() {
    std::string bytes;
    for (uint32_t left = integer(); left > 0; left--) appendPoint(bytes, integer(0x10ffff));
    return bytes;
  }

  MatchedWords matched() {
    const size_t count = integer();
    const auto* first = reinterpret_cast<const MatchedWord*>(take(count * sizeof(MatchedWord) / 4));
    return {first, first + count};
  }

  Ranking ranking() {
    Ranking result{{}, list(&PlanReader::field), integer(), list(&PlanReader::factors)};
    if (integer(1)) {
      result.query = list(&PlanReader::feature);
    } else {
      result.query = TextQuery{list(&PlanReader::term, kMaxTerms), names(), number(),
                               integer(1) ? std::optional(condition()) : std::nullopt};
    }
    return result;
  }

  std::span<const uint32_t> numbers_;
  std::vector<std::shared_ptr<Factors>> factors_;
  size_t at_ = 0;
};

}  // namespace numen
