#include "words/vocabulary.h"

#include "platform/error.h"

namespace numen {

Vocabulary::Vocabulary(const Segments& segments, std::vector<ListedSegments> lists) : segments_(segments) {
  for (ListedSegments& listed : lists) {
    const size_t end = size_t{firstIds_.back()} + lists_.emplace_back(std::move(listed), segments).words().size();
    if (end > INT32_MAX) throw Error("LIMIT_EXCEEDED", "The index has more than two billion distinct words");
    firstIds_.push_back(static_cast<uint32_t>(end));
  }
}

std::pair<uint32_t, uint32_t> Vocabulary::locate(uint32_t id) const {
  if (id / 2 >= firstIds_.back()) throw std::invalid_argument("The plan names no word");
  uint32_t list = 0;
  while (firstIds_[list + 1] <= id / 2) list++;
  return {list, id / 2 - firstIds_[list]};
}

std::string_view Vocabulary::textOf(uint32_t id) const {
  const auto [list, ordinal] = locate(id);
  return lists_[list].words()[ordinal];
}

WordStatistics Vocabulary::statisticsOf(SameWord word) const {
  WordStatistics sums{};
  for (const ReachedWord& in : word) sums += lists_[in.list].statisticsOf(in.ordinal, in.ordinal + 1);
  return sums;
}

uint32_t Vocabulary::countHolders(SameWord word, const Masks& masks, const std::optional<FieldSet>& fields) const {
  uint32_t count = 0;
  anyPlace(word, [&](uint32_t position, uint32_t ordinal) {
    count += numen::countHolders(*segments_[position], ordinal, masks[position], fields);
    return false;
  });
  return count;
}

}  // namespace numen
