// The names of a segment, sorted by how they start. It leads a search straight to the few that are worth reading.
#pragma once

#include <string>

#include "segment/corpus.h"

namespace numen {

struct NameList {
  Growing<uint32_t> starts;
  Growing<uint16_t> documents;
  // A name's field in the high byte, and its number of code points, up to 255, in the low.
  Growing<uint16_t> shapes;
};

NameList writeNameList(const Corpus& corpus);

// Appends the low four bits of each code point but a space, until there are `most`.
void appendSigns(std::string_view text, size_t most, std::string& signs);

// The first signs as one integer that orders as they do. `padding` stands in for any that are missing.
inline uint32_t nameStartOf(std::string_view signs, uint32_t padding) {
  uint32_t start = 0;
  for (size_t at = 0; at < kNameStartLetters; at++) start = start << 4 | (at < signs.size() ? signs[at] : padding);
  return start;
}

}  // namespace numen
