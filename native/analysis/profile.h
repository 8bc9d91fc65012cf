#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "analysis/analyser.h"
#include "vectors/space.h"

namespace numen {

struct WordModel;

struct GramSize {
  uint32_t length, weight;
};

// How text becomes features, what the vectors are like, and the kernels that do the work.
struct Profile {
  // What has a posting list: each word under `text`, and each hashed gram under `paper`.
  enum class Features { kWords, kGrams };

  const Kernels* kernels;
  Analyser analyser;
  Features features;
  uint32_t (*crc)(const uint8_t* bytes, size_t size);
  uint64_t dimension;
  std::vector<GramSize> ngrams;
  VectorSpace vectors = {};
  // If there is one, it makes the vectors.
  std::shared_ptr<const WordModel> model = {};

  uint32_t hash(std::string_view text) const { return crc(reinterpret_cast<const uint8_t*>(text.data()), text.size()); }
};

}  // namespace numen
