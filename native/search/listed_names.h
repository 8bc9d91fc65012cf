#pragma once

#include "analysis/name_match.h"
#include "segment/name_list.h"
#include "words/holders.h"

namespace numen {

// A name key, with what every segment needs of it.
struct SoughtName {
  SoughtName(NameKey given, std::optional<FieldSet> givenFields);

  bool isIn(uint32_t field) const { return !fields || (*fields)[field]; }

  // The most that a name can earn in a field of weight 1: any of at least so many code points, or one that looks so.
  double mostWorth(size_t length) const;
  double mostWorth(const Outline& name) const;

  NameKey key;
  std::optional<FieldSet> fields;
  Letters typed;
  Outline outline;

 private:
  // For a name of which the key covers so many code points.
  double worthOf(const Outline& name, uint32_t covered, bool isRespaced) const;
};

// Positions in a segment's name list.
struct NameRange {
  uint32_t first, end;
};

// Appends the parts of the list that have the names which the key may match. They may overlap.
void findListedNames(const SoughtName& name, std::span<const uint32_t> starts, Growing<NameRange>& ranges);

}  // namespace numen
