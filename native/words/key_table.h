// A hash table from key to words. A key's low bits choose a bucket. The bucket holds a list for each check, which is a
// key's top byte: the check, the list's length in bytes, and the gaps between the ordinals of its words.
#pragma once

#include "analysis/profile.h"
#include "segment/numbers.h"

namespace numen {

struct KeyTable {
  std::vector<uint32_t> offsets;
  Growing<uint8_t> buckets;
};

KeyTable writeKeyTable(const Profile& profile, std::span<const uint32_t> wordOffsets, const char* wordBytes,
                       size_t threads);

// The words under one key, ascending. Now and then another key has the same bucket and check, and adds its words.
class KeyList {
 public:
  KeyList(const Pages& pages, std::span<const uint8_t> gaps)
      : pages_(&pages), at_(gaps.data()), end_(at_ + gaps.size()) {}

  static KeyList find(const Pages& pages, std::span<const uint8_t> bucket, uint32_t key, uint32_t wordCount);

  // One to three for each word that is left, as a rule.
  size_t byteLength() const { return end_ - at_; }
  bool empty() const { return at_ == end_; }
  uint32_t takeOrdinal() { return ordinal_ += readNumber(*pages_, at_, end_); }

 private:
  const Pages* pages_;
  const uint8_t *at_, *end_;
  uint32_t ordinal_ = 0;
};

}  // namespace numen
