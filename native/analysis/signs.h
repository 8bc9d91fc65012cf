// What analyser 3 reads in the signs between words; src/analysis/signs.ts describes each part.
#pragma once

#include <algorithm>

#include "analysis/fold.h"
#include "kernels/kernels.h"

namespace numen {

inline constexpr AsciiSet kSigns = [] {
  AsciiSet set;
  for (const char sign : std::string_view("!#$%&*+-./:<=>?@^|~")) set.add(static_cast<uint8_t>(sign));
  return set;
}();

inline bool isSign(char32_t point) { return point < 128 && kSigns.has(static_cast<uint8_t>(point)); }

inline bool followsWord(const FoldedText& text, size_t at) {
  return text.kind(at - 1) != Kind::kSeparator && text.kind(at - 1) != Kind::kLink;
}

inline bool isAddressSign(const FoldedText& text, size_t at) {
  return text.point(at) == '@' && followsWord(text, at) && text.kind(at + 1) == Kind::kLetter;
}

inline size_t flagStart(const FoldedText& text, size_t start, size_t end) {
  if (text.kind(end) != Kind::kLetter || text.point(end - 1) != '-') return end;
  const size_t first = end - start > 1 && text.point(end - 2) == '-' ? end - 2 : end - 1;
  const bool isDash = first == end - 2 && text.wasUpper(end);
  return isDash || (first == start && followsWord(text, start)) ? end : first;
}

inline size_t operatorEnd(const FoldedText& text, size_t start, size_t runEnd) {
  const char32_t last = text.point(runEnd - 1);
  const size_t end = runEnd - (runEnd - start > 2 && (last == '.' || last == ':') && text.point(runEnd - 2) != last);
  if (end - start < 2 || end - start > kMaxOperatorLength) return start;
  char bytes[kMaxOperatorLength];
  for (size_t at = start; at < end; at++) bytes[at - start] = static_cast<char>(text.point(at));
  const std::string_view signs(bytes, end - start);
  const bool isTrailing = text.kind(runEnd) != Kind::kLetter && signs.find_first_not_of(".!?:") == signs.npos;
  for (const char* const markup : {"://", "</", "/>", "><"}) {
    if (signs.find(markup) != signs.npos) return start;
  }
  const bool isDash = signs.ends_with("--") && (followsWord(text, start) || text.kind(runEnd) == Kind::kLetter);
  return isDash || (isTrailing && followsWord(text, start)) ? start : end;
}

inline size_t digitsEnd(const FoldedText& text, size_t start) {
  while (text.kind(start) == Kind::kDigit) start++;
  return start;
}

inline bool divides(const FoldedText& text, size_t at) {
  const bool isSlash = text.point(at) == '/' || text.point(at) == 0x2044;
  return isSlash && text.kind(at - 1) == Kind::kDigit && text.kind(at + 1) == Kind::kDigit;
}

inline size_t fractionEnd(const FoldedText& text, size_t start, size_t chainEnd) {
  if (!divides(text, chainEnd) || divides(text, start - 1)) return start;
  const size_t wholeEnd = digitsEnd(text, start);
  const size_t numerator = text.point(wholeEnd) == '-' ? wholeEnd + 1 : start;
  const size_t end = digitsEnd(text, chainEnd + 1);
  const size_t longest = std::max({wholeEnd - start, chainEnd - numerator, end - chainEnd - 1});
  return digitsEnd(text, numerator) == chainEnd && longest <= kMaxFractionDigits && !divides(text, end) ? end : start;
}

}  // namespace numen
