#pragma once

#include "analysis/analyser.h"
#include "analysis/unicode.h"

namespace numen {

// Splits text as Python's text.lower().split() does.
class PaperWords final : public WordSplitter {
 public:
  explicit PaperWords(WordSink sink) : sink_(std::move(sink)) {}

  void split(std::string_view text) override {
    bool afterCased = false;
    for (size_t at = 0; at < text.size();) {
      const char32_t point = readPoint(text, at);
      const uint32_t traits = unicode_.traits(point);
      if (traits & Trait::kSpace) {
        flush();
      } else if (point == kCapitalSigma && afterCased && !casedFollows(text, at)) {
        appendPoint(word_, kFinalSigma);
      } else if (traits & Trait::kLowers) {
        for (const char32_t lower : unicode_.lower(point)) appendPoint(word_, lower);
      } else {
        appendPoint(word_, point);
      }
      if (!(traits & Trait::kCaseIgnorable)) afterCased = traits & Trait::kCased;
    }
    flush();
  }

 private:
  static constexpr char32_t kCapitalSigma = 0x3a3, kFinalSigma = 0x3c2;

  bool casedFollows(std::string_view text, size_t at) const {
    while (at < text.size()) {
      const uint32_t traits = unicode_.traits(readPoint(text, at));
      if (!(traits & Trait::kCaseIgnorable)) return traits & Trait::kCased;
    }
    return false;
  }

  void flush() {
    if (!word_.empty()) sink_(word_, false);
    word_.clear();
  }

  const Unicode& unicode_ = Unicode::tables();
  WordSink sink_;
  std::string word_;
};

}  // namespace numen
