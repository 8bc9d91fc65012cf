#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "analysis/constants.generated.h"

namespace numen {

using Units = std::span<const uint16_t>;

// Documents as token streams, over a word list of their own. Both new text and old segments take this form.
class TokenSource {
 public:
  virtual ~TokenSource() = default;
  virtual uint32_t wordCount() const = 0;
  virtual std::string_view wordOfToken(uint32_t token) const = 0;
  // They may last only until this thread next asks any source for tokens.
  virtual Units tokensOf(uint32_t document) const = 0;
  // Empty where the index has no vectors.
  virtual std::span<const uint8_t> vectorOf(uint32_t document) const = 0;
};

// Needs room for two units.
inline uint16_t* writeToken(uint16_t* to, uint32_t token) {
  if (token >= kLongToken) *to++ = static_cast<uint16_t>(kLongToken + (token >> 16));
  *to++ = static_cast<uint16_t>(token);
  return to;
}

// Reads a token and moves past it. The result may lie beyond the word list, if the stream is damaged.
inline uint32_t readToken(const uint16_t*& at, const uint16_t* end) {
  const uint32_t unit = *at++;
  if (unit < kLongToken || at == end) return unit;
  return (unit - kLongToken) << 16 | *at++;
}

}  // namespace numen
