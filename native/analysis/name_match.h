// How much of a name a query accounts for; src/analysis/name-match.ts describes each part.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace numen {

struct NameKey {
  std::string text;
  bool allowsEdit;
  double whole, respacedWhole, start, unfinished, respacedShare, coverageShare;
};

inline constexpr size_t kLeastEdited = 4;

inline bool isEditable(char32_t unit) { return unit > 0x40 && unit < 0x2000 && unit != 0x7e; }

// Words run together, in UTF-16 as TypeScript has them.
struct Letters {
  std::u16string text;
  std::vector<size_t> ends;

  static Letters ofKey(const NameKey& key);
  void clear();
  void append(std::string_view word);
  std::string utf8() const;
};

// False if no name that starts with these letters matches.
bool mayStartMatch(const NameKey& key, const Letters& typed, const Letters& start);

double nameWorth(const NameKey& key, const Letters& typed, const Letters& name);

}  // namespace numen
