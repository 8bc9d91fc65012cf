#pragma once

#include "analysis/unicode.h"
#include "platform/growing.h"

namespace numen {

// Text in its searchable form: one case, one width, no optional accents and no invisible characters. From analyser 2
// on, it notes the accents that it drops, reads a half space as a hyphen, and reads n't as nt. From analyser 3 on, it
// reads 1½ as 1-1/2.
class FoldedText {
 public:
  explicit FoldedText(uint32_t version) : version_(version) {}

  void read(std::string_view text) {
    chars_.clear();
    hasAccents_ = afterHalfSpace_ = false;
    bool hasApostrophe = false;
    for (size_t at = 0; at < text.size();) {
      const char32_t original = readPoint(text, at);
      const uint32_t traits = unicode_.traits(original);
      const uint32_t letterCase = traits & (Trait::kUpper | Trait::kLower);
      if (isVulgarFraction(original) && version_ >= 3 && kind(size() - 1) == Kind::kDigit) {
        chars_.push({'-', Kind::kLink, 0});
      }
      const size_t first = size();
      const char32_t previous = point(first - 1);
      if (!(traits & Trait::kFolds)) {
        push(original, letterCase);
      } else if (original < 0x80) {
        push(original | 0x20, letterCase);
      } else {
        for (const char32_t folded : unicode_.fold(original)) push(folded, letterCase);
      }
      if (version_ < 2) continue;

      const bool isSubscript = original == kIotaSubscript && (unicode_.traits(previous) & Script::kTakesAccents);
      if (size() > first && !isSubscript) base_ = first;
      // A mark that was composed with the letter before it has not been dropped.
      if ((traits & Script::kAccented) && point(first - 1) == previous) noteAccents(original);
      afterHalfSpace_ |= original == kHalfSpace;
      hasApostrophe |= previous == '\'';
    }
    if (hasApostrophe) closeNegations();
  }

  size_t size() const { return chars_.size(); }
  char32_t point(size_t at) const { return at < size() ? chars_[at].point : 0; }
  uint32_t kind(size_t at) const { return at < size() ? chars_[at].traits & Trait::kKind : Kind::kSeparator; }
  bool wasUpper(size_t at) const { return chars_[at].traits & Trait::kUpper; }
  bool wasLower(size_t at) const { return chars_[at].traits & Trait::kLower; }
  // The Accent bits that the code point has lost.
  uint32_t accents(size_t at) const { return chars_[at].accents; }
  bool hasAccents() const { return hasAccents_; }

 private:
  // The zero-width non-joiner, which Persian writes between the parts of a word.
  static constexpr char32_t kHalfSpace = 0x200c;
  // It folds to a letter, and yet the accents after it belong to the letter before.
  static constexpr char32_t kIotaSubscript = 0x345;

  struct Char {
    uint32_t point : 24, traits : 8;
    uint32_t accents;
  };

  static bool isVulgarFraction(char32_t point) {
    return (point >= 0xbc && point <= 0xbe) || (point >= 0x2150 && point <= 0x215e);
  }

  void push(char32_t next, uint32_t letterCase) {
    const uint32_t traits = unicode_.traits(next);
    const bool mayCompose = (traits & Trait::kComposes) && size() > 0;
    if (const char32_t composed = mayCompose ? unicode_.compose(chars_.end()[-1].point, next) : 0) {
      chars_.end()[-1].point = composed;
    } else if ((traits & Trait::kKind) != Kind::kIgnored) {
      if (afterHalfSpace_ && (traits & unicode_.traits(point(size() - 1)) & Script::kArabicLetter)) {
        chars_.push({'-', Kind::kLink, 0});
      }
      afterHalfSpace_ = false;
      chars_.push({next, (traits & Trait::kKind) | letterCase, 0});
    }
  }

  void noteAccents(char32_t original) {
    size_t at = base_;
    for (const uint32_t set : unicode_.accents(original)) {
      if (unicode_.traits(point(at)) & Script::kTakesAccents) {
        // The dot of İ is the one that i always has.
        chars_[at].accents |= point(at) == 'i' ? set & ~Accent::kDotAbove : set;
        hasAccents_ = true;
      }
      at++;
    }
  }

  bool isNegation(size_t at) const {
    if (point(at) != '\'' || point(at - 1) != 'n' || point(at + 1) != 't') return false;
    const uint32_t after = kind(at + 2);
    return after != Kind::kLetter && after != Kind::kDigit && after != Kind::kMark;
  }

  // Drops the apostrophe of each n't that ends a word, since "can't" is not the word `can`.
  void closeNegations() {
    size_t kept = 0;
    for (size_t at = 0; at < size(); at++) {
      // The t loses its case, so that it starts no part as a capital would.
      if (isNegation(at)) chars_[++at].traits = Kind::kLetter;
      chars_[kept++] = chars_[at];
    }
    chars_.setEnd(chars_.data() + kept);
  }

  const Unicode& unicode_ = Unicode::tables();
  uint32_t version_;
  Growing<Char> chars_;
  // The position to which a combining accent would belong.
  size_t base_ = 0;
  bool hasAccents_ = false, afterHalfSpace_ = false;
};

}  // namespace numen
