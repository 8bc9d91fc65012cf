#include "search/listed_names.h"

#include "segment/name_list.h"

namespace numen {
namespace {

// Reading more documents than this costs more than finding them through the words.
constexpr size_t kMostListedHolders = 256;

using Starts = std::span<const uint32_t>;

Starts startingWith(Starts starts, std::string_view signs) {
  const uint32_t least = nameStartOf(signs, 0), most = nameStartOf(signs, 15);
  size_t first = 0;
  for (size_t left = starts.size(); left > 1; left -= left / 2)
    first += starts[first + left / 2] < least ? left / 2 : 0;
  starts = starts.subspan(first + (!starts.empty() && starts[first] < least));
  if (starts.empty() || starts[0] > most) return starts.first(0);
  return {starts.begin(), std::ranges::upper_bound(starts, most)};
}

// Each way to drop, swap, change or add a sign at one place.
template <typename Visit>
void forEachEdit(const std::string& signs, size_t at, Visit visit) {
  std::string dropped = signs, swapped = signs, changed = signs, added = signs;
  visit(dropped.erase(at, 1));
  if (at + 1 < signs.size()) std::swap(swapped[at], swapped[at + 1]);
  visit(swapped);
  added.insert(at, 1, 0);
  for (char sign = 0; sign < 16; sign++) {
    changed[at] = added[at] = sign;
    if (sign == signs[at]) continue;
    visit(changed);
    visit(added);
  }
}

}  // namespace

std::optional<std::vector<uint32_t>> listedHoldersOf(const NameKey& key, const SegmentReader& segment) {
  if (segment.isFormat1()) return {};
  const Starts all = segment.items<uint32_t>(Section::kNameStarts, 0, segment.countOf(Section::kNameStarts));
  Starts sharing = all;
  std::vector<uint32_t> holders;
  bool isCrowded = false;
  const auto addHolders = [&](std::string_view signs) {
    const Starts found = startingWith(sharing, signs);
    isCrowded |= found.size() > kMostListedNames || holders.size() > kMostListedHolders;
    if (isCrowded || found.empty()) return;
    const size_t first = found.data() - all.data();
    for (const uint16_t document : segment.items<uint16_t>(Section::kNameDocuments, first, first + found.size()))
      holders.push_back(document);
  };
  std::string signs;
  appendSigns(key.text, kNameStartLetters + 1, signs);
  addHolders(signs);
  for (size_t at = 0; key.allowsEdit && at < std::min<size_t>(signs.size(), kNameStartLetters) && !isCrowded; at++) {
    sharing = startingWith(sharing, std::string_view(signs).substr(0, at));
    if (sharing.empty()) break;
    forEachEdit(signs, at, addHolders);
  }
  return isCrowded ? std::nullopt : std::optional(std::move(holders));
}

}  // namespace numen
