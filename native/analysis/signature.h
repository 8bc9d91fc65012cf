#pragma once

#include "analysis/unicode.h"
#include "kernels/kernels.h"

namespace numen {

// A bit for each kind of letter in a word, and its length above those. An edit adds at most one bit, takes at most one,
// and moves the length by at most one, so nearly all other words are ruled out unread. A word that is never a
// correction has 0, as an empty one would.
inline uint32_t signatureOf(std::string_view word) {
  uint32_t letters = 0, length = 0;
  for (size_t at = 0; at < word.size(); length++) {
    const uint32_t point = readPoint(word, at);
    if (point - '0' < 10 || length == kMaxSpellingLength) return 0;
    letters |= 1u << point % kSignatureLetters;
  }
  return letters | length << kSignatureLetters;
}

}  // namespace numen
