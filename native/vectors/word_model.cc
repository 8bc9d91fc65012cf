#include "vectors/word_model.h"

#include <cmath>
#include <utility>

#include "platform/parallel.h"

namespace numen {
namespace {

constexpr uint32_t kNoRow = UINT32_MAX;
constexpr uint32_t kEmbeddedPerTask = 2048;

// By token of the corpus. Both lists of words are sorted, so each search starts where the last one ended.
std::vector<uint32_t> rowsOfTokens(const WordModel& model, const Corpus& corpus) {
  const auto wordAt = [&](size_t at) {
    return std::string_view(reinterpret_cast<const char*>(model.wordBytes.data()) + model.wordOffsets[at],
                            model.wordOffsets[at + 1] - model.wordOffsets[at]);
  };
  const size_t count = model.rows.size();
  std::vector<uint32_t> byOrdinal(corpus.wordCount(), kNoRow);
  size_t low = 0;
  for (uint32_t ordinal = 0; ordinal < corpus.wordCount(); ordinal++) {
    const std::string_view word = corpus.word(ordinal);
    size_t high = low;
    for (size_t stride = 1; high < count && wordAt(high) < word; stride *= 2) {
      low = high + 1;
      high += stride;
    }
    for (high = std::min(high, count); low < high;) {
      const size_t middle = (low + high) / 2;
      if (wordAt(middle) < word) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low < count && wordAt(low) == word) byOrdinal[ordinal] = model.rows[low];
  }
  std::vector<uint32_t> rows(kFirstWord + corpus.wordCount(), kNoRow);
  for (size_t token = kFirstWord; token < rows.size(); token++)
    rows[token] = byOrdinal[corpus.tokenWords[corpus.rankedTokens[token] - kFirstWord]];
  return rows;
}

// As `toRow` in src/engine/vectors.ts does. The row is zeroed already.
void writeByteRow(std::span<const float> values, const VectorSpace& space, uint8_t* row) {
  // Floats that are not negative order as their bits do, and integers are compared many at a time.
  uint32_t mostBits = 0;
  for (const float value : values) mostBits = std::max(mostBits, std::bit_cast<uint32_t>(value) & INT32_MAX);
  if (mostBits == 0) return;
  const double largest = std::bit_cast<float>(mostBits);
  int32_t squares = 0;
  for (size_t at = 0; at < values.size(); at++) {
    const double scaled = values[at] / largest * 127;
    const int32_t below = static_cast<int32_t>(scaled + 128) - 128;
    const int32_t rounded = below + (scaled - below >= 0.5);
    row[at] = static_cast<uint8_t>(rounded);
    squares += rounded * rounded;
  }
  const auto scale = static_cast<float>(1 / std::sqrt(static_cast<double>(squares)));
  std::memcpy(row + space.valueBytes(), &scale, sizeof scale);
}

}  // namespace

void WordModel::embedDocuments(const Kernels& kernels, const VectorSpace& space, Corpus& corpus, size_t threads) const {
  const std::vector<uint32_t> rowOf = rowsOfTokens(*this, corpus);
  const size_t width = (space.dimension + kRowStep - 1) / kRowStep * kRowStep;
  corpus.vectors.assign(corpus.documentCount * space.rowBytes(), 0);
  runInParallel((corpus.documentCount + kEmbeddedPerTask - 1) / kEmbeddedPerTask, threads, [&](size_t task) {
    std::vector<uint8_t> counts(weights.size());
    std::vector<uint32_t> held;
    std::vector<float> factors, sum(width);
    const size_t end = std::min<size_t>(corpus.documentCount, (task + 1) * kEmbeddedPerTask);
    for (size_t document = task * kEmbeddedPerTask; document < end; document++) {
      held.clear();
      factors.clear();
      const uint16_t* const last = corpus.tokens.data() + corpus.tokenOffsets[document + 1];
      for (const uint16_t* at = corpus.tokens.data() + corpus.tokenOffsets[document]; at < last;) {
        const uint32_t row = rowOf[readToken(at, last)];
        if (row == kNoRow) continue;
        if (counts[row] == 0) held.push_back(row);
        counts[row] += counts[row] < UINT8_MAX;
      }
      for (const uint32_t row : held) {
        for (size_t at = 0; at < width; at += 64) prefetch(&values[row * width + at]);
        factors.push_back(countWeights[std::exchange(counts[row], 0)] * weights[row]);
      }
      kernels.sumByteRows({values.data(), width, held, factors.data(), sum.data()});
      writeByteRow(std::span(sum).first(space.dimension), space, corpus.vectors.data() + document * space.rowBytes());
    }
  });
}

}  // namespace numen
