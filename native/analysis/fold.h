#pragma once

#include "analysis/unicode.h"
#include "platform/growing.h"

namespace numen {

// Text in its searchable form: one case, one width, no optional accents and no invisible characters.
class FoldedText {
 public:
  void read(std::string_view text) {
    chars_.clear();

    for (size_t at = 0; at < text.size();) {
      const char32_t point = readPoint(text, at);
      const uint32_t traits = unicode_.traits(point);
      const uint32_t letterCase = traits & (Trait::kUpper | Trait::kLower);
      if (!(traits & Trait::kFolds)) {
        push(point, letterCase);
      } else if (point < 0x80) {
        push(point | 0x20, letterCase);
      } else {
        for (const char32_t folded : unicode_.fold(point)) push(folded, letterCase);
      }
    }
  }

  size_t size() const { return chars_.size(); }
  char32_t point(size_t at) const { return at < size() ? chars_[at].point : 0; }
  uint32_t kind(size_t at) const { return at < size() ? chars_[at].traits & Trait::kKind : Kind::kSeparator; }
  bool wasUpper(size_t at) const { return chars_[at].traits & Trait::kUpper; }
  bool wasLower(size_t at) const { return chars_[at].traits & Trait::kLower; }

 private:
  struct Char {
    uint32_t point : 24, traits : 8;
  };

  void push(char32_t point, uint32_t letterCase) {
    const uint32_t traits = unicode_.traits(point);
    const bool mayCompose = (traits & Trait::kComposes) && size() > 0;
    if (const char32_t composed = mayCompose ? unicode_.compose(chars_.end()[-1].point, point) : 0) {
      chars_.end()[-1].point = composed;
    } else if ((traits & Trait::kKind) != Kind::kIgnored) {
      chars_.push({point, (traits & Trait::kKind) | letterCase});
    }
  }

  const Unicode& unicode_ = Unicode::tables();
  Growing<Char> chars_;
};

}  // namespace numen
