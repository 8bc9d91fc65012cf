// How near two spellings are: by edits, and by sound.
#pragma once

#include <algorithm>
#include <string_view>

#include "analysis/constants.generated.h"

namespace numen {

// Whether at most `edits` insertions, deletions, substitutions or swaps of neighbours turn one into the other.
template <typename Char>
bool withinEdits(std::basic_string_view<Char> a, std::basic_string_view<Char> b, uint32_t edits) {
  if (a.size() > b.size() + edits || b.size() > a.size() + edits) return false;
  const size_t same = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) return true;
  if (edits-- == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return withinEdits(a.substr(1), b.substr(1), edits) || withinEdits(a.substr(1), b, edits) ||
         withinEdits(a, b.substr(1), edits) || (swapped && withinEdits(a.substr(2), b.substr(2), edits));
}

// Writes each sound of a word one way, and once. Empty unless the word is all of a to z.
class Respelling {
 public:
  explicit Respelling(std::string_view word);

  std::string_view sounds() const { return {sounds_, soundCount_}; }
  // Its consonants. A vowel at its start stays, as `a`.
  std::string_view skeleton() const { return {consonants_, consonantCount_}; }

 private:
  char sounds_[2 * kMaxSpellingLength + 1], consonants_[2 * kMaxSpellingLength + 1];
  size_t soundCount_ = 0, consonantCount_ = 0;
};

}  // namespace numen
