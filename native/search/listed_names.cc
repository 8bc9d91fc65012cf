#include "search/listed_names.h"

#include "analysis/unicode.h"

namespace numen {
namespace {

constexpr uint32_t kSignBits = 4, kMostSigns = kNameStartLetters + 1;

// The bits of the signs from a position on.
uint64_t signsFrom(uint32_t position) { return ~0ull >> position * kSignBits; }

// The starts that some signs begin. Many are looked for side by side, so that their loads overlap.
class StartSearch {
 public:
  void add(uint64_t signs, uint32_t count) {
    least_[size_] = static_cast<uint32_t>((signs & ~signsFrom(count)) >> 32);
    most_[size_++] = static_cast<uint32_t>((signs | signsFrom(count)) >> 32);
  }

  // Calls `visit(range)` for each that begins any, and forgets them all.
  template <typename Visit>
  void run(const uint32_t* starts, NameRange among, Visit visit) {
    const size_t size = std::exchange(size_, 0);
    uint32_t firsts[kMost];
    std::fill_n(firsts, size, among.first);
    for (uint32_t left = among.end - among.first; left > 1; left -= left / 2) {
      for (size_t at = 0; at < size; at++)
        firsts[at] += left / 2 & -uint32_t{starts[firsts[at] + left / 2] < least_[at]};
    }
    for (size_t at = 0; at < size && among.first < among.end; at++) {
      const uint32_t first = firsts[at] + (starts[firsts[at]] < least_[at]);
      if (first == among.end || starts[first] > most_[at]) continue;
      visit(NameRange{first,
                      static_cast<uint32_t>(std::upper_bound(starts + first, starts + among.end, most_[at]) - starts)});
    }
  }

 private:
  static constexpr size_t kMost = 32;

  uint32_t least_[kMost], most_[kMost];
  size_t size_ = 0;
};

}  // namespace

SoughtName::SoughtName(NameKey given) : key(std::move(given)), typed(Letters::ofKey(key)), length(0) {
  for (size_t at = 0; at < key.text.size();) {
    const uint64_t point = readPoint(key.text, at);
    if (point != ' ' && ++length <= kMostSigns) signs |= (point & 15) << (64 - length * kSignBits);
  }
}

void findListedNames(const SoughtName& name, std::span<const uint32_t> starts, std::vector<NameRange>& ranges) {
  const auto addRange = [&](NameRange range) { ranges.push_back(range); };
  const uint32_t count = std::min(name.length, kMostSigns);
  NameRange sharing{0, static_cast<uint32_t>(starts.size())};
  StartSearch search;
  search.add(name.signs, count);
  search.run(starts.data(), sharing, addRange);
  // Each way to drop, swap, change or add a sign at each place.
  for (uint32_t at = 0; name.key.allowsEdit && at < std::min(count, kNameStartLetters) && sharing.end > 0; at++) {
    const uint64_t one = 1ull << (64 - (at + 1) * kSignBits), before = name.signs & ~signsFrom(at);
    const uint64_t own = name.signs & one * 15, after = name.signs & signsFrom(at + 1), next = after & (one - one / 16);
    search.add(before | after << kSignBits, count - 1);
    if (at + 1 < count) search.add(before | next << kSignBits | own >> kSignBits | (after ^ next), count);
    for (uint64_t sign = 0; sign < 16; sign++) {
      if (sign * one == own) continue;
      search.add(before | sign * one | after, count);
      search.add(before | sign * one | (own | after) >> kSignBits, count + 1);
    }
    search.run(starts.data(), sharing, addRange);
    search.add(name.signs, at + 1);
    search.run(starts.data(), std::exchange(sharing, {}), [&](NameRange range) { sharing = range; });
  }
}

}  // namespace numen
