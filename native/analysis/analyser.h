#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "kernels/kernels.h"

namespace numen {

// An extra word has no position in the text: it is one more way to find it.
using WordSink = std::function<void(std::string_view word, bool extra)>;

class WordSplitter {
 public:
  virtual ~WordSplitter() = default;
  // Gives the sink each word of the text.
  virtual void split(std::string_view text) = 0;
};

// The rules by which text becomes words; src/analysis/analyser.ts is its twin.
struct Analyser {
  enum class Name { kText, kPaper };

  Name name;
  uint32_t version;

  std::unique_ptr<WordSplitter> createSplitter(WordSink sink) const;
  // The ASCII characters that always separate words. What lies between two of them is a piece.
  AsciiSet separators() const;
  // Whether the piece is sure to be one word as it stands, and so need not be split.
  bool isPlainWord(std::string_view piece) const;
  bool readsSigns() const { return name == Name::kText && version >= 3; }
  // Turns into a space each sign that means no more than one, so that the pieces of a URL or a log line repeat.
  // `text` is padded as for Pieces.
  void blankLoneSigns(std::span<char> text, const Kernels& kernels) const;
  // Whether the pieces `Word`, `word.` and `word` have the same words.
  bool ignoresSentenceForm() const { return name == Name::kText; }
};

}  // namespace numen
