#include "analysis/unicode.h"

#include "analysis/unicode.generated.h"

namespace numen {
namespace {

// Reads records of code point, length and replacement.
auto readMappings(std::span<const uint32_t> list) {
  std::unordered_map<char32_t, std::span<const uint32_t>> mappings;
  for (size_t i = 0; i < list.size(); i += 2 + list[i + 1]) mappings[list[i]] = list.subspan(i + 2, list[i + 1]);
  return mappings;
}

uint64_t pairKey(uint64_t base, uint64_t next) { return base << 32 | next; }

}  // namespace

Unicode::Unicode() : folds_(readMappings(kFolds)), lowers_(readMappings(kLowers)), accents_(readMappings(kAccents)) {
  traits_.reserve(0x110000);
  for (size_t i = 0; i < std::size(kTraitRuns); i += 2) {
    traits_.insert(traits_.end(), kTraitRuns[i], static_cast<uint16_t>(kTraitRuns[i + 1]));
  }
  for (size_t i = 0; i < std::size(kCompositions); i += 3) {
    compositions_[pairKey(kCompositions[i], kCompositions[i + 1])] = kCompositions[i + 2];
  }
}

const Unicode& Unicode::tables() {
  // Never destroyed: a pool thread may still be reading it while the process exits.
  static const Unicode* tables = new Unicode;
  return *tables;
}

char32_t Unicode::compose(char32_t base, char32_t next) const {
  // Hangul syllables follow a formula.
  if (base >= 0x1100 && base <= 0x1112 && next >= 0x1161 && next <= 0x1175) {
    return 0xac00 + ((base - 0x1100) * 21 + next - 0x1161) * 28;
  }
  if (base >= 0xac00 && base <= 0xd7a3 && (base - 0xac00) % 28 == 0 && next >= 0x11a8 && next <= 0x11c2) {
    return base + next - 0x11a7;
  }
  const auto found = compositions_.find(pairKey(base, next));
  return found == compositions_.end() ? 0 : found->second;
}

}  // namespace numen
