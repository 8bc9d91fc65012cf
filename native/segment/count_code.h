#pragma once

#include "analysis/analyser.h"

namespace numen {

// How a group of a word's postings holds its count. The lowest bit says that the word is in the field's lead. From
// analyser 2 on, the next says that it starts a name.
struct CountCode {
  static constexpr uint32_t kLead = 1;

  bool marksNames;

  explicit CountCode(const Analyser& analyser) : marksNames(analyser.version >= 2) {}

  uint32_t pack(uint32_t count, bool isInLead, bool startsName) const {
    return (marksNames ? count * 2 + startsName : count) * 2 + isInLead;
  }

  uint32_t countOf(uint32_t code) const { return code >> (marksNames ? 2 : 1); }
  bool isInLead(uint32_t code) const { return code & kLead; }
  bool mayStartName(uint32_t code) const { return code & (marksNames ? 2 : 1); }
};

}  // namespace numen
