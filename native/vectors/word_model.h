#pragma once

#include <string>

#include "segment/corpus.h"
#include "vectors/space.h"

namespace numen {

// A learnt embedder, as src/engine/word-model.ts has read and checked it.
struct WordModel {
  std::vector<uint32_t> wordOffsets;
  std::vector<uint8_t> wordBytes;
  // By word.
  std::vector<uint32_t> rows;
  // By row.
  std::vector<float> weights;
  std::vector<int8_t> values;
  std::vector<float> countWeights;

  // Gives each document the vector of its words, in place of any that it had. Call once the corpus is finished.
  void embedDocuments(const Kernels& kernels, const VectorSpace& space, Corpus& corpus, size_t threads) const;
};

}  // namespace numen
