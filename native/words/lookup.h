// Answers a query's questions about words; src/engine/lookup.ts describes each part.
#pragma once

#include "words/vocabulary.h"

namespace numen {

struct Probe {
  std::string word;
  uint32_t reach;
  bool startsGroup, countsHolders;
  uint32_t ceiling, shortestPart, mostParts;
};

// Which documents may hold a word for it to be found.
struct Holding {
  const Masks& masks;
  std::optional<FieldSet> fields;
  // A word in more documents than this is sure to have a holder.
  size_t mostOutside;
};

// What a call gives back: integers, and words or JSON.
struct Answer {
  std::vector<uint32_t> numbers;
  std::string text;
};

// Appends to the numbers where each probe's rows start, where the last end, and the rows.
void lookUp(const Profile& profile, const Vocabulary& vocabulary, std::span<const Probe> probes, const Holding& holding,
            Allowance allowance, Answer& answer);

}  // namespace numen
