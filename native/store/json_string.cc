#include "store/json_string.h"

#include <bit>
#include <span>

#include "analysis/utf8.h"

namespace numen {
namespace {

constexpr size_t kUnitsPerStep = 8, kLongestEscape = 6;
constexpr uint64_t kEachByte = 0x0101010101010101;

// Four units below 0x100, as four bytes.
uint64_t narrowUnits(uint64_t units) {
  units = (units | units >> 8) & 0x0000ffff0000ffff;
  return (units | units >> 16) & 0xffffffff;
}

// How many of eight ASCII bytes come before the first that needs an escape. A subtraction sets a byte's high bit where
// it borrows, and a borrow spoils only later bytes.
size_t countUnescaped(uint64_t bytes) {
  const uint64_t borrows =
      (bytes - kEachByte * ' ') | ((bytes ^ kEachByte * '"') - kEachByte) | ((bytes ^ kEachByte * '\\') - kEachByte);
  return std::countr_zero(borrows & kEachByte * 0x80) / 8;
}

uint8_t* writeEscape(char16_t unit, uint8_t* out) {
  // By control character, the letter after its backslash.
  constexpr std::string_view kLetters = "uuuuuuuubtnufruuuuuuuuuuuuuuuuuu";
  const char letter = unit < ' ' ? kLetters[unit] : unit < 0x80 ? static_cast<char>(unit) : 'u';
  *out++ = '\\';
  *out++ = letter;
  if (letter != 'u') return out;
  for (int shift = 12; shift >= 0; shift -= 4) *out++ = "0123456789abcdef"[unit >> shift & 15];
  return out;
}

bool isSurrogatePair(std::u16string_view text, size_t at) {
  return text[at] >> 10 == 0x36 && at + 1 < text.size() && text[at + 1] >> 10 == 0x37;
}

// Where the first unit that needs an escape is, or else `stop`, or one further if a pair lies across that.
size_t endOfUnescaped(std::u16string_view text, size_t at, size_t stop) {
  // A loop of a fixed length with no branch, which any compiler turns into SIMD.
  for (; at + kUnitsPerStep <= stop; at += kUnitsPerStep) {
    uint16_t isUnusual = 0;
    for (const char16_t unit : std::span<const char16_t, kUnitsPerStep>(&text[at], kUnitsPerStep))
      isUnusual |= (unit < ' ') | (unit == '"') | (unit == '\\') | (unit >> 11 == 0x1b);
    if (isUnusual) break;
  }
  while (at < stop) {
    const char16_t unit = text[at];
    const bool isSurrogate = unit >> 11 == 0x1b;
    if (unit < ' ' || unit == '"' || unit == '\\' || (isSurrogate && !isSurrogatePair(text, at))) break;
    at += 1 + isSurrogate;
  }
  return at;
}

}  // namespace

void appendJsonString(std::u16string_view text, Growing<uint8_t>& json) {
  constexpr size_t kStretch = 32;
  uint8_t* out = json.reserve(text.size() * kLongestEscape + 2);
  *out++ = '"';
  for (size_t at = 0; at < text.size();) {
    if (at + kUnitsPerStep <= text.size()) {
      const uint64_t low = loadUnaligned<uint64_t>(&text[at]), high = loadUnaligned<uint64_t>(&text[at + 4]);
      if (((low | high) & 0xff80ff80ff80ff80) == 0) {
        const uint64_t bytes = narrowUnits(low) | narrowUnits(high) << 32;
        std::memcpy(out, &bytes, kUnitsPerStep);
        if (const size_t plain = countUnescaped(bytes); plain == kUnitsPerStep) [[likely]] {
          at += kUnitsPerStep;
          out += kUnitsPerStep;
        } else {
          out = writeEscape(text[at + plain], out + plain);
          at += plain + 1;
        }
        continue;
      }
    }
    const size_t stop = std::min(text.size(), at + kStretch), end = endOfUnescaped(text, at, stop);
    out = reinterpret_cast<uint8_t*>(writeUtf8(text.substr(at, end - at), reinterpret_cast<char*>(out)));
    at = end;
    if (at < stop) out = writeEscape(text[at++], out);
  }
  *out++ = '"';
  json.setEnd(out);
}

}  // namespace numen
