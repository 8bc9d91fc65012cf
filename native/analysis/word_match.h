#pragma once

#include <algorithm>
#include <optional>

#include "analysis/endings.generated.h"
#include "analysis/word_keys.h"

namespace numen {

// The shortest prefix that a word's forms share with it, in code points.
inline uint32_t shortestPrefix(uint32_t length, uint32_t reach) {
  if (!(reach & Reach::kForms)) return length;
  return std::min(length, std::max(length <= 4 ? 3u : 4u, (length + 1) / 2));
}

inline bool isLatinEnding(std::string_view text) {
  if (text.size() > kLongestEnding) return false;
  uint64_t packed = 0;
  for (const char byte : text) packed = packed << 8 | static_cast<uint8_t>(byte);
  return std::ranges::binary_search(kLatinEndings, packed);
}

// Whether a word may be a shortest stem and an ending. Thousands of words can start with the same three letters, and
// this rules out nearly all before their statistics are read. Only a start in ASCII is judged.
inline bool mayBeInflected(std::string_view word) {
  if (word.size() <= kShortestStem ||
      std::ranges::any_of(word.substr(0, kShortestStem + 1), [](char byte) { return byte & 0x80; }))
    return true;
  const bool isDoubled = word[kShortestStem] == word[kShortestStem - 1];
  return isLatinEnding(word.substr(kShortestStem)) || (isDoubled && isLatinEnding(word.substr(kShortestStem + 1)));
}

// The start that a query word has in common with all the words that it reaches by their starts.
inline std::string_view searchedPrefix(const KeyedWord& query, uint32_t reach) {
  const uint32_t shortest = shortestPrefix(query.length(), reach);
  return shortest == kShortestStem && !mayBeInflected(query.bytes()) ? query.bytes() : query.prefix(shortest);
}

// Whether a query word of `length` reaches a word of `otherLength`, when the two start with `shared` code points.
inline bool reachesByPrefix(uint32_t length, uint32_t otherLength, uint32_t shared, uint32_t reach) {
  if (shared < shortestPrefix(length, reach)) return false;
  // No ending is longer than five letters, and thousands of words may start with the same three.
  if (shared < length && shared == kShortestStem && otherLength > kShortestStem + 5) return false;
  if (shared < length) return shared * 10 >= std::min(length, otherLength) * 7;
  if (otherLength == length || reach & Reach::kCompletions) return true;
  if (reach == Reach::kExact) return false;
  // Three letters reach `running` from `run`, but not `carpenter` from `car`.
  return length >= kMinFragment || (reach & Reach::kForms && length == 3 && otherLength <= 7);
}

inline bool reachesInside(uint32_t length, uint32_t reach) { return reach & Reach::kInside && length >= kMinFragment; }

inline bool reachesOnlyItself(uint32_t length, uint32_t reach) {
  return reach == Reach::kExact || (length < 3 && !(reach & Reach::kCompletions));
}

// Words are too short to repay a call of the library, here and in the next.
inline size_t sharedBytes(std::string_view a, std::string_view b) {
  size_t same = 0;
  for (const size_t most = std::min(a.size(), b.size()); same < most && a[same] == b[same];) same++;
  return same;
}

// Whether a word holds a text of two bytes or more, anywhere but at its start.
inline bool holdsLater(std::string_view word, std::string_view text) {
  const auto start = loadUnaligned<uint16_t>(text.data());
  for (size_t at = 1; at + text.size() <= word.size(); at++) {
    if (loadUnaligned<uint16_t>(&word[at]) == start && sharedBytes({&word[at], text.size()}, text) == text.size())
      return true;
  }
  return false;
}

struct Overlap {
  uint32_t shared, anchors;
};

// How a query word matches a word of a document, if it does.
inline std::optional<Overlap> overlapOf(const KeyedWord& keyed, std::string_view word, uint32_t reach) {
  const std::string_view query = keyed.bytes();
  size_t same = sharedBytes(query, word);
  while (same > 0 && same < query.size() && continuesPoint(query[same])) same--;
  const uint32_t shared =
      query.size() == keyed.length() ? static_cast<uint32_t>(same) : countPoints(query.substr(0, same));
  if (shared < keyed.length() && reachesInside(keyed.length(), reach) && holdsLater(word, query))
    return Overlap{keyed.length(), word.ends_with(query) ? Anchor::kEnd : 0};
  if (!reachesByPrefix(keyed.length(), shared + countPoints(word.substr(same)), shared, reach)) return {};
  const bool needsEndings = shared == kShortestStem && (shared < keyed.length() || !(reach & Reach::kCompletions));
  if (needsEndings && !(mayBeInflected(word) && mayBeInflected(query))) return {};
  const bool isItself = same == query.size() && same == word.size();
  return Overlap{shared, isItself ? Anchor::kBoth : Anchor::kStart};
}

}  // namespace numen
