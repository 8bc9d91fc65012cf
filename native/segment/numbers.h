// Numbers as unsigned LEB128: seven bits to a byte, lowest first.
#pragma once

#include "segment/pages.h"

namespace numen {

inline constexpr size_t kMaxNumberBytes = 5;

inline uint8_t* writeNumber(uint8_t* out, uint32_t value) {
  for (; value >= 128; value >>= 7) *out++ = static_cast<uint8_t>(value | 128);
  *out++ = static_cast<uint8_t>(value);
  return out;
}

// Reads a number and moves past it.
inline uint32_t readNumber(const Pages& pages, const uint8_t*& at, const uint8_t* end) {
  if (at < end && *at < 128) [[likely]]
    return *at++;
  uint32_t value = 0;
  for (uint32_t shift = 0; shift < 7 * kMaxNumberBytes && at < end; shift += 7) {
    value |= (*at & 127u) << shift;
    if (*at++ < 128) return value;
  }
  pages.fail("a number is cut short");
}

}  // namespace numen
