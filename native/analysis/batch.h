// A batch of documents, before and after analysis.
#pragma once

#include <vector>

#include "analysis/tokens.h"
#include "platform/growing.h"

namespace numen {

// A row for each document, or none.
struct VectorRows {
  Growing<uint8_t> bytes;
  // Where each starts, and where the last ends.
  std::vector<uint32_t> offsets;
};

// The strings of some documents. Within a document, the strings of one field are adjacent.
struct TextBatch {
  struct Text {
    // A space stands here, between this text and the next.
    uint32_t end;
    uint16_t field;
  };

  // UTF-8, with Pieces::kPadding spaces after its end.
  Growing<char> bytes;
  std::vector<Text> texts;
  // For each document, the position after its last text.
  std::vector<uint32_t> ends;
  VectorRows vectors;
};

// The tokens of a batch, and the words that its tokeniser had not met before. It refers to nothing in the tokeniser,
// which is free for the next batch while this one joins a corpus.
struct TokenBatch final : TokenSource {
  uint32_t documentCount() const { return static_cast<uint32_t>(offsets.size() - 1); }
  uint32_t wordCount() const override { return oldWordCount + static_cast<uint32_t>(wordOffsets.size() - 1); }

  // For a new word only.
  std::string_view wordOfToken(uint32_t token) const override {
    const uint32_t* bounds = &wordOffsets[token - kFirstWord - oldWordCount];
    return {&wordBytes[bounds[0]], bounds[1] - bounds[0]};
  }

  Units tokensOf(uint32_t document) const override {
    return stream.view().subspan(offsets[document], offsets[document + 1] - offsets[document]);
  }

  std::span<const uint8_t> vectorOf(uint32_t document) const override {
    const auto& [bytes, starts] = vectors;
    if (bytes.size() == 0) return {};
    return bytes.view().subspan(starts[document], starts[document + 1] - starts[document]);
  }

  // Empties it, and keeps its memory.
  void startAfter(uint32_t words) {
    oldWordCount = words;
    stream.clear();
    wordBytes.clear();
    offsets.assign(1, 0);
    wordOffsets.assign(1, 0);
  }

  uint32_t oldWordCount = 0;
  Growing<uint16_t> stream;
  Growing<char> wordBytes;
  Growing<uint32_t> offsets, wordOffsets;
  VectorRows vectors;
};

}  // namespace numen
