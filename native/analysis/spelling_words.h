#pragma once

#include <bit>

#include "analysis/fold.h"

namespace numen {

// Writes the spelling word of the word from `start` up to `end`, if it has one, and returns the end of what it wrote.
// src/analysis/spelling-words.ts describes it. Needs room for kMaxWordLength code points.
inline char* writeSpellingWord(char* out, const FoldedText& text, size_t start, size_t end, bool hasPlus) {
  constexpr std::string_view kDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  constexpr char kMark = '~';
  constexpr size_t kEntryLength = 3;

  if (end - start > kMaxSpellingLength) return out;
  size_t at = start;
  while (at < end && text.accents(at) == 0) at++;
  if (at == end && !hasPlus) return out;

  *out++ = kMark;
  for (size_t letter = start; letter < end; letter++) out = writePoint(out, text.point(letter));
  *out++ = kMark;
  for (size_t room = kMaxWordLength - (end - start) - 2 - hasPlus; at < end && room >= kEntryLength; at++) {
    const uint32_t accents = text.accents(at);
    if (accents == 0) continue;
    size_t others = 0;
    for (uint32_t rest = accents & (accents - 1); rest != 0; rest &= rest - 1) others += std::countr_zero(rest) + 1;
    *out++ = kDigits[at - start];
    *out++ = kDigits[std::countr_zero(accents) + 1];
    *out++ = kDigits[others % kDigits.size()];
    room -= kEntryLength;
  }
  if (hasPlus) *out++ = '+';
  return out;
}

}  // namespace numen
