#pragma once

#include "store/run.h"

namespace numen {

// Where the ids and the stored documents of one segment lie, as far as they are bytes. TypeScript lays them out.
struct RecordPlaces {
  struct Run {
    uint32_t first, count, start, byteLength;
    // Of a run in memory, which JavaScript keeps. Any other lies in the segment's file.
    const uint8_t* bytes;
  };

  // The length is 0 where they are not in the file.
  uint32_t idsStart, idsLength;
  std::vector<Run> runs;
};

struct HitPlace {
  const Pages& pages;
  const RecordPlaces& records;
  uint32_t documentCount, document;
};

// Appends the id and the stored document of each as JSON, each with a comma after it. What the places lack is `null`,
// and so is any document that would take the text past `mostBytes`.
void appendRecords(std::span<const HitPlace> hits, size_t mostBytes, std::string& json);

}  // namespace numen
