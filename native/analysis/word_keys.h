// The keys under which a word is filed, so that fragments and misspellings can find it without a scan.
#pragma once

#include <optional>

#include "analysis/profile.h"
#include "analysis/spelling.h"
#include "analysis/unicode.h"

namespace numen {

// A word that can be sliced by code point.
class KeyedWord {
 public:
  KeyedWord(const Profile& profile, std::string_view bytes) : profile_(profile) {
    size_t at = 0;
    uint32_t length = 0;
    for (bounds_[0] = 0; at < bytes.size() && length < kMaxWordLength; bounds_[++length] = at) {
      hasDigit_ |= static_cast<uint8_t>(bytes[at] - '0') < 10;
      at = nextPoint(bytes, at);
    }
    length_ = length;
    bytes_ = bytes.substr(0, at);
  }

  std::string_view bytes() const { return bytes_; }
  uint32_t length() const { return length_; }
  std::string_view prefix(uint32_t length) const { return slice(0, length); }
  KeyedWord another(std::string_view bytes) const { return {profile_, bytes}; }

  uint32_t fragmentKey(uint32_t start) const { return key(kFragmentTag, slice(start, start + kMinFragment)); }

  std::string_view tail() const { return slice(std::min(length_, 1u), length_); }
  // A word that is too short for a fragment after its first letter is filed under its tail, for slips in that letter.
  uint32_t tailKey() const { return key(kTailTag, tail()); }

  std::optional<uint32_t> soundKey() const {
    const Respelling respelt(bytes_);
    if (respelt.skeleton().size() < kMinSkeleton) return {};
    return key(kSoundTag, respelt.skeleton());
  }

  // Words with digits are codes, where one edit makes another code.
  bool isSpelt() const { return length_ <= kMaxSpellingLength && firstKind() == Kind::kLetter && !hasDigit_; }

  template <typename Visit>
  void forEachKey(Visit visit) const {
    if (length_ < 3 || (firstKind() != Kind::kLetter && firstKind() != Kind::kDigit)) return;
    // The sorted word list finds a fragment at the very start.
    for (uint32_t start = 1; start + kMinFragment <= length_; start++) visit(fragmentKey(start));
    if (!isSpelt()) return;
    if (length_ <= kMinFragment) visit(tailKey());
    if (const auto sound = soundKey()) visit(*sound);
  }

 private:
  static constexpr uint32_t kFragmentTag = 0, kSoundTag = 1, kTailTag = 2, kMinSkeleton = 3;

  std::string_view slice(uint32_t start, uint32_t end) const {
    return {bytes_.data() + bounds_[start], bounds_[end] - bounds_[start]};
  }

  uint32_t firstKind() const {
    size_t at = 0;
    return bytes_.empty() ? Kind::kSeparator : Unicode::tables().traits(readPoint(bytes_, at)) & Trait::kKind;
  }

  // The tag is added, not hashed: CRC is linear, so tags in its input would collide in patterns.
  uint32_t key(uint32_t tag, std::string_view bytes) const { return profile_.hash(bytes) + tag * 0x9e3779b1; }

  const Profile& profile_;
  std::string_view bytes_;
  uint32_t length_ = 0;
  bool hasDigit_ = false;
  size_t bounds_[kMaxWordLength + 1];
};

}  // namespace numen
