// What a segment holds for searching its vectors, besides their rows. docs/format.md has the layouts.
#pragma once

#include "platform/growing.h"
#include "segment/corpus.h"
#include "vectors/space.h"

namespace numen {

struct Cluster {
  uint32_t firstBlock, size;
  // The length of its longest vector.
  float longest;
};

// Only a large segment of an approximate index has any.
struct VectorCodes {
  std::vector<uint8_t> centres;
  std::vector<Cluster> clusters;
  Growing<uint8_t> blocks;
};

// For each index in use, the documents that have a value there, and those values.
struct SparseLists {
  std::vector<uint32_t> rowOffsets, indices, starts;
  Growing<uint16_t> documents;
  Growing<float> values;
};

struct VectorSections {
  VectorCodes codes;
  SparseLists lists;
};

VectorCodes writeCodes(const Kernels& kernels, const VectorSpace& space, const Corpus& corpus, size_t threads);
SparseLists writeSparseLists(const VectorSpace& space, const Corpus& corpus);

}  // namespace numen
