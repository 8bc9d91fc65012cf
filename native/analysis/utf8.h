#pragma once

#include <string_view>

#include "kernels/kernels.h"

namespace numen {

// Writes UTF-16 as UTF-8, with U+FFFD for a lone surrogate, and returns the end. Needs three bytes for each unit.
inline char* writeUtf8(std::u16string_view text, char* out) {
  constexpr size_t kStep = 16;
  const auto put = [&](uint32_t byte) { *out++ = static_cast<char>(byte); };
  for (size_t at = 0; at < text.size();) {
    // Loops of a fixed length over local arrays, which any compiler turns into SIMD.
    for (; at + kStep <= text.size(); at += kStep, out += kStep) {
      uint64_t groups[kStep / 4];
      std::memcpy(groups, text.data() + at, sizeof groups);
      if ((groups[0] | groups[1] | groups[2] | groups[3]) & 0xff80ff80ff80ff80) break;
      char bytes[kStep];
      for (size_t i = 0; i < kStep; i++) bytes[i] = static_cast<char>(text[at + i]);
      std::memcpy(out, bytes, kStep);
    }
    for (const size_t stop = std::min(text.size(), at + kStep); at < stop;) {
      uint32_t point = text[at++];
      if (point < 0x800) {
        // Words of two-byte letters alternate with spaces, so this does not branch on which it is.
        const bool isAscii = point < 0x80;
        out[0] = static_cast<char>(isAscii ? point : 0xc0 | point >> 6);
        out[1] = static_cast<char>(0x80 | (point & 63));
        out += 2 - isAscii;
        continue;
      }
      if (point >> 10 == 0x36 && at < text.size() && text[at] >> 10 == 0x37) {
        point = 0x10000 + ((point & 1023) << 10) + (text[at++] & 1023);
        put(0xf0 | point >> 18);
        put(0x80 | (point >> 12 & 63));
      } else {
        if (point >> 11 == 0x1b) point = 0xfffd;
        put(0xe0 | point >> 12);
      }
      put(0x80 | (point >> 6 & 63));
      put(0x80 | (point & 63));
    }
  }
  return out;
}

}  // namespace numen
