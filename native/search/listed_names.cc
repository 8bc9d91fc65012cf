#include "search/listed_names.h"

#include "analysis/unicode.h"

namespace numen {
namespace {

constexpr uint32_t kMostSigns = kNameStartLetters + 1;
// A name's start is looked for with each edit, until so few names are left that all of them can be tested.
constexpr uint32_t kFewNames = 24;

// The bits of the signs from a position on.
uint64_t signsFrom(uint32_t position) { return ~0ull >> position * kSignBits; }

uint32_t sharedSigns(uint64_t a, uint64_t b) { return std::countl_zero(a ^ b) / kSignBits; }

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
      // A lone search has no others to overlap with, so it asks for both of its next places.
      for (const uint32_t half : {0u, left / 2}) prefetch(starts + firsts[0] + half + (left - left / 2) / 2);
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

SoughtName::SoughtName(NameKey given, std::optional<FieldSet> givenFields)
    : key(std::move(given)), fields(givenFields), typed(Letters::ofKey(key)) {
  const std::string_view words = key.text;
  for (size_t start = 0, end = 0; start < words.size(); start = end + 1) {
    end = std::min(words.find(' ', start), words.size());
    outline.append(words.substr(start, end - start));
  }
}

double SoughtName::mostWorth(size_t length) const {
  const size_t covered = typed.text.size() + key.allowsEdit;
  const double part = std::max(key.start, key.unfinished) * std::max(key.respacedShare, 1.0);
  if (length > covered) return part * (1 + key.coverageShare * covered / length);
  return std::max({part, key.whole, key.respacedWhole}) * (1 + key.coverageShare);
}

inline double SoughtName::worthOf(const Outline& name, uint32_t covered, bool isRespaced) const {
  if (covered == 0 || name.length < covered) return 0;
  const double part = covered > kOutlineLetters        ? std::max(key.start, key.unfinished)
                      : name.ends >> (covered - 1) & 1 ? key.start
                                                       : key.unfinished;
  const double level = covered == name.length ? (isRespaced ? key.respacedWhole : key.whole)
                                              : part * (isRespaced ? key.respacedShare : 1);
  // Coverage counts in UTF-16 units, and a space between two numbers too.
  const auto extra = static_cast<double>(typed.text.size() - outline.length);
  return level * (1 + key.coverageShare * (covered + extra) / (name.length + extra));
}

double SoughtName::mostWorth(const Outline& name) const {
  const uint32_t length = outline.length, known = std::min(length, kOutlineLetters);
  const uint32_t same = sharedSigns(outline.signs, name.signs);
  if (same < known && !key.allowsEdit) return 0;
  if (name.length == kLongestOutline) return mostWorth(0);
  double most = 0;
  if (same >= known) {
    const uint32_t within = (1u << std::min(length - 1, kOutlineLetters)) - 1;
    const bool isRespaced = ((outline.ends ^ name.ends) & within) != 0;
    most = std::max(worthOf(name, length, isRespaced), length > known ? worthOf(name, length, true) : 0);
  }
  if (!key.allowsEdit) return most;
  // Whether they agree from where they part, but for so many signs of each.
  const auto resumes = [&](uint32_t ofKey, uint32_t ofName) {
    const auto left = static_cast<int>(std::min(known - ofKey, kOutlineLetters - ofName) - same);
    return known < ofKey || left <= 0 ||
           static_cast<int>(sharedSigns(outline.signs << (same + ofKey) * kSignBits,
                                        name.signs << (same + ofName) * kSignBits)) >= left;
  };
  if (resumes(1, 0)) most = std::max(most, worthOf(name, length - 1, false));
  if (resumes(2, 2)) most = std::max(most, worthOf(name, length, false));
  if (resumes(0, 1)) most = std::max(most, worthOf(name, length + 1, false));
  return most;
}

void findListedNames(const SoughtName& name, std::span<const uint32_t> starts, Growing<NameRange>& ranges) {
  const auto addRange = [&](NameRange range) { ranges.push(range); };
  const uint32_t count = std::min(name.outline.length, kMostSigns);
  const uint64_t signs = name.outline.signs & ~signsFrom(count);
  // The names that share so many signs with it.
  NameRange sharing{0, static_cast<uint32_t>(starts.size())};
  const auto narrow = [&](uint32_t shared) {
    StartSearch search;
    search.add(signs, shared);
    search.run(starts.data(), std::exchange(sharing, {}), [&](NameRange range) { sharing = range; });
  };
  if (!name.key.allowsEdit) narrow(count);
  const uint32_t places = name.key.allowsEdit ? std::min(count, kNameStartLetters) : 0;
  // Each way to drop, swap, change or add a sign at each place.
  for (uint32_t at = 0; at < places && sharing.end - sharing.first > kFewNames; narrow(++at)) {
    const uint64_t one = 1ull << (64 - (at + 1) * kSignBits), before = signs & ~signsFrom(at);
    const uint64_t own = signs & one * 15, after = signs & signsFrom(at + 1), next = after & (one - one / 16);
    StartSearch search;
    search.add(before | after << kSignBits, count - 1);
    if (at + 1 < count) search.add(before | next << kSignBits | own >> kSignBits | (after ^ next), count);
    for (uint64_t sign = 0; sign < 16; sign++) {
      if (sign * one == own) continue;
      search.add(before | sign * one | after, count);
      search.add(before | sign * one | (own | after) >> kSignBits, count + 1);
    }
    search.run(starts.data(), sharing, addRange);
  }
  if (sharing.first < sharing.end) addRange(sharing);
}

}  // namespace numen
