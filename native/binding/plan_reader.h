#pragma once

#include <numeric>

#include "analysis/unicode.h"
#include "search/searcher.h"

namespace numen {

// A ranking, and the first of its hits whose id and document are wanted.
struct PageRequest {
  uint32_t readFrom;
  Ranking ranking;
};

// Reads the numbers that src/engine/native/plan-writer.ts writes. A list is its length and then its items.
class PlanReader {
 public:
  // A ranking names its factors by their positions in `factors`.
  explicit PlanReader(std::span<const uint32_t> numbers, std::vector<std::shared_ptr<Factors>> factors = {})
      : numbers_(numbers), factors_(std::move(factors)) {}

  Questions questions() { return {fields(), flag(), list(&PlanReader::probe), names()}; }
  std::vector<PageRequest> pages() { return list(&PlanReader::page); }

  Matching matching() {
    SearchedFields searched = fields();
    if (flag()) return {std::move(searched), list(&PlanReader::feature)};
    return {std::move(searched), TextConditions{terms(), list(&PlanReader::condition)}};
  }

 private:
  static constexpr size_t kMostDepth = 128;

  const uint32_t* take(size_t count) {
    if (count > numbers_.size() - at_) throw std::invalid_argument("The plan is cut short");
    return numbers_.data() + std::exchange(at_, at_ + count);
  }

  double number() { return loadUnaligned<double>(take(2)); }
  bool flag() { return *take(1) != 0; }

  uint32_t integer(size_t most = UINT32_MAX) {
    const uint32_t value = *take(1);
    if (value > most) throw std::invalid_argument("The plan is out of range");
    return value;
  }

  template <typename Item>
  std::vector<Item> list(Item (PlanReader::*readItem)(), size_t least = 0, size_t most = UINT32_MAX) {
    const size_t count = integer(std::min(most, numbers_.size() - at_));
    if (count < least) throw std::invalid_argument("A list of the plan is too short");
    std::vector<Item> items;
    items.reserve(count);
    while (items.size() < count) items.push_back((this->*readItem)());
    return items;
  }

  // A list of UTF-16 units, with no lone surrogate.
  std::string text() {
    std::string bytes;
    const size_t count = integer();
    for (const uint32_t *at = take(count), *end = at + count; at < end; at++) {
      if (*at < 0x80) {
        bytes.push_back(static_cast<char>(*at));
      } else if ((*at & 0xfc00) == 0xd800 && at + 1 < end) {
        appendPoint(bytes, 0x10000 + ((at[0] & 0x3ff) << 10 | (at[1] & 0x3ff)));
        at++;
      } else {
        appendPoint(bytes, *at & 0xffff);
      }
    }
    return bytes;
  }

  uint32_t field() { return integer(kMaxFields - 1); }
  FieldWeight fieldWeight() { return {field(), number()}; }
  SearchedFields fields() { return SearchedFields(list(&PlanReader::fieldWeight, 0, kMaxFields)); }
  WeightedFeature feature() { return {integer(), number()}; }
  Probe probe() { return {text(), integer(), flag(), flag(), integer(), integer(), integer()}; }
  SoughtName name() {
    return {{text(), flag(), number(), number(), number(), number(), number(), number()}, fieldSet()};
  }
  std::vector<SoughtName> names() { return list(&PlanReader::name); }
  std::shared_ptr<Factors> factors() { return factors_.at(integer()); }

  // Their ids, and then their similarities. It puts the most similar first.
  std::vector<MatchedWord> words() {
    const size_t count = integer();
    const uint32_t* const ids = take(count);
    if (integer() != count) throw std::invalid_argument("A word of the plan has no similarity");
    const std::span similarities(take(count), count);
    uint32_t starts[kFullSimilarity + 2] = {};
    for (const uint32_t similarity : similarities) {
      if (similarity > kFullSimilarity) throw std::invalid_argument("The plan is out of range");
      starts[kFullSimilarity + 1 - similarity]++;
    }
    std::partial_sum(starts, std::end(starts), starts);
    std::vector<MatchedWord> sorted(count);
    for (size_t at = 0; at < count; at++)
      sorted[starts[kFullSimilarity - similarities[at]]++] = {ids[at], similarities[at]};
    return sorted;
  }

  std::optional<Completions> completions() {
    if (!flag()) return {};
    return Completions{text(), integer(kFullSimilarity - 1), integer()};
  }

  std::optional<FieldSet> fieldSet() {
    if (!flag()) return {};
    FieldSet set;
    for (const uint32_t number : list(&PlanReader::field)) set.set(number);
    return set;
  }

  Term term() { return {words(), completions(), integer(), fieldSet(), number(), number(), number(), flag(), flag()}; }

  std::vector<Term> terms() {
    std::vector<Term> read = list(&PlanReader::term, 0, UINT16_MAX);
    termCount_ = read.size();
    return read;
  }

  uint32_t termPosition() {
    const uint32_t position = integer();
    if (position >= termCount_) throw std::invalid_argument("The plan names no term");
    return position;
  }

  Bonus bonus() { return {list(&PlanReader::termPosition, 2), number()}; }

  Condition condition() {
    Condition read{static_cast<Condition::Kind>(integer(Condition::kName))};
    if (++depth_ > kMostDepth) throw std::invalid_argument("The plan nests too deep");
    if (read.kind == Condition::kPhrase) {
      read.phrase = list(&PlanReader::termPosition, 1);
    } else if (read.kind == Condition::kName) {
      read.names = names();
    } else {
      read.parts = list(&PlanReader::condition);
    }
    depth_--;
    return read;
  }

  std::variant<TextQuery, PaperQuery> query() {
    if (flag()) return list(&PlanReader::feature);
    return TextQuery{terms(), list(&PlanReader::bonus), names(), number(),
                     flag() ? std::optional(condition()) : std::nullopt};
  }

  Bitmap bitmap() {
    const size_t count = integer();
    const uint32_t* const blocks = take(count);
    return Bitmap(blocks, blocks + count);
  }

  Preference preference() { return {list(&PlanReader::bitmap), static_cast<float>(number())}; }
  PageStart start() { return {static_cast<float>(number()), static_cast<uint64_t>(number())}; }

  PageRequest page() {
    return {integer(),
            {fields(), integer(), start(), list(&PlanReader::preference), list(&PlanReader::factors), query()}};
  }

  std::span<const uint32_t> numbers_;
  std::vector<std::shared_ptr<Factors>> factors_;
  size_t at_ = 0, termCount_ = 0, depth_ = 0;
};

}  // namespace numen
