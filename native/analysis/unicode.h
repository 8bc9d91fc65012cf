#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/constants.generated.h"

namespace numen {

// The generated tables, unpacked once for the process.
class Unicode {
 public:
  static const Unicode& tables();

  uint32_t traits(char32_t point) const { return traits_[point]; }
  // The searchable form of a code point that has Trait::kFolds.
  std::span<const uint32_t> fold(char32_t point) const { return folds_.at(point); }
  // The lower case of a code point that has Trait::kLowers.
  std::span<const uint32_t> lower(char32_t point) const { return lowers_.at(point); }
  // For a code point that has Script::kAccented, the Accent bits of each code point that it folds to.
  std::span<const uint32_t> accents(char32_t point) const { return accents_.at(point); }
  // The one code point that stands for the two, or 0.
  char32_t compose(char32_t base, char32_t next) const;

 private:
  Unicode();

  std::vector<uint16_t> traits_;
  std::unordered_map<char32_t, std::span<const uint32_t>> folds_, lowers_, accents_;
  std::unordered_map<uint64_t, char32_t> compositions_;
};

inline bool continuesPoint(char byte) { return (byte & 0xc0) == 0x80; }

// Reads the code point at `at` and moves past it. Any bytes give some valid code point, with no read past the end.
inline char32_t readPoint(std::string_view text, size_t& at) {
  const auto lead = static_cast<uint8_t>(text[at++]);
  if (lead < 0x80) return lead;
  char32_t point = lead & (lead < 0xe0 ? 0x1f : lead < 0xf0 ? 0x0f : 0x07);
  for (; at < text.size() && continuesPoint(text[at]); at++) point = point << 6 | (text[at] & 0x3f);
  return point <= 0x10ffff ? point : 0xfffd;
}

inline size_t nextPoint(std::string_view text, size_t at) {
  for (at++; at < text.size() && continuesPoint(text[at]);) at++;
  return at;
}

inline uint32_t countPoints(std::string_view text) {
  uint32_t count = 0;
  for (const char byte : text) count += !continuesPoint(byte);
  return count;
}

// Needs room for four bytes.
inline char* writePoint(char* out, char32_t point) {
  const int following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  *out++ = static_cast<char>(following == 0 ? point : 0xff80 >> following | point >> (6 * following));
  for (int shift = 6 * (following - 1); shift >= 0; shift -= 6)
    *out++ = static_cast<char>(0x80 | (point >> shift & 0x3f));
  return out;
}

inline void appendPoint(std::string& text, char32_t point) {
  char bytes[4];
  text.append(bytes, writePoint(bytes, point));
}

}  // namespace numen
