#pragma once

#include "search/cells.h"
#include "search/name_finder.h"
#include "search/reading_order.h"

namespace numen {

// A searched field that a segment has.
struct FieldHere {
  uint32_t field;
  // Its weight, times the scale of its highest level.
  double reach;
  float perLevel;
  // What the near matches of a term that prefers exact ones count for.
  double nearShare;
  const uint8_t* levels;
  uint32_t levelMask;
};

// Adds up, from the postings alone, a number that each document's score by words cannot exceed.
class ScoreBounds {
 public:
  // `reach` is the sum of the fields'. The last of them should have the most postings.
  ScoreBounds(const SegmentSearch& search, double saturation, std::span<const FieldHere> fields, double reach,
              const ReadingOrder& order);

  // Reads the essential terms, and gives the documents to which they could add `least`. Some numbers may be damaged.
  // Only those and the named ones get true bounds. With `mostPerGroup` it reads a sample, and gives no true bounds.
  std::span<const uint16_t> readEssential(double least, std::span<const NamedDocument> named,
                                          uint32_t mostPerGroup = UINT32_MAX);
  // Reads a deferred term, for some documents only. They must come in the order of the readings.
  void readDeferred(size_t reading, std::span<const uint16_t> documents);

  // From the terms that have been read.
  float boundOf(uint32_t document) const { return static_cast<float>(cells_.boundOf(document)) * perUnit_; }

 private:
  bool isSparse(uint32_t mostPerGroup) const;
  uint16_t* applyLevels(uint32_t firstUnscaled, std::span<const NamedDocument> named, uint16_t* end);
  uint32_t tagOf(size_t reading, size_t field) const;
  template <typename Read>
  void readPass(size_t reading, size_t field, Read read);

  const SegmentSearch& search_;
  double saturation_;
  std::span<const FieldHere> fields_;
  const ReadingOrder& order_;
  Cells& cells_;
  // How many make a score of 1.
  double units_;
  float perUnit_;
  // Where there are too many passes, neighbours share a tag, and their number is shifted by this.
  uint32_t tagShift_ = 0, oldest_;
  // In units: what all the essential passes can add, and what a document needs of that.
  double mostEssential_ = 0;
  uint32_t least_ = 1;
  // How many readings have been made, and have left their tags.
  size_t readCount_ = 0;
};

}  // namespace numen
