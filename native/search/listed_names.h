#pragma once

#include "analysis/name_match.h"
#include "segment/reader.h"

namespace numen {

// A name key, with what every segment needs of it.
struct SoughtName {
  explicit SoughtName(NameKey given);

  NameKey key;
  Letters typed;
  // Its code points, but for spaces.
  uint32_t length;
  // The low four bits of the first of those, with the first highest.
  uint64_t signs = 0;
};

// Positions in a segment's name list.
struct NameRange {
  uint32_t first, end;
};

// Appends the parts of the list that have the names which the key may match. They may overlap.
void findListedNames(const SoughtName& name, std::span<const uint32_t> starts, std::vector<NameRange>& ranges);

}  // namespace numen
