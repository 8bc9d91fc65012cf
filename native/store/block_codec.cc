#include "store/block_codec.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/kernels.h"

namespace numen {
namespace {

// No sequence with a short length of each kind takes more than this, packed or not.
constexpr ptrdiff_t kShortSequence = 2 * kCopySlack;

// Of five bytes. Four would find more matches, but short ones that save little and take time.
uint32_t hashOfFive(const uint8_t* at) {
  return (loadUnaligned<uint32_t>(at) * 0x9e3779b1 + loadUnaligned<uint32_t>(at + 1) * 0x85ebca6b) >>
         (32 - kMatchHashBits);
}

size_t commonLength(const uint8_t* earlier, const uint8_t* later, size_t most) {
  for (size_t length = 0; length < most; length += 8) {
    const uint64_t differing = loadUnaligned<uint64_t>(earlier + length) ^ loadUnaligned<uint64_t>(later + length);
    if (differing != 0) return std::min(most, length + std::countr_zero(differing) / 8);
  }
  return most;
}

uint8_t* writeLongLength(size_t length, uint8_t* out) {
  for (length -= kLongLength; length >= 255; length -= 255) *out++ = 255;
  *out++ = static_cast<uint8_t>(length);
  return out;
}

// The start of a sequence, which also holds the start of its match's length.
uint8_t* writeLiterals(const uint8_t* literals, size_t count, size_t matchCode, uint8_t* out) {
  *out++ = static_cast<uint8_t>(std::min<size_t>(count, kLongLength) << 4 | std::min<size_t>(matchCode, kLongLength));
  if (count < kLongLength) {
    std::memcpy(out, literals, kCopySlack);
  } else {
    out = writeLongLength(count, out);
    std::memcpy(out, literals, count);
  }
  return out + count;
}

bool readLongLength(const uint8_t*& in, const uint8_t* end, size_t& length) {
  for (uint8_t more = 255; more == 255; length += more) {
    if (in == end) return false;
    more = *in++;
  }
  return true;
}

// The match may be long, overlap itself, or run from the dictionary into the block.
void copyMatch(std::span<const uint8_t> dictionary, uint8_t* out, size_t at, size_t distance, size_t length) {
  const size_t end = at + length;
  if (distance > at) {
    const size_t count = std::min(length, distance - at);
    std::memcpy(out + at, dictionary.data() + dictionary.size() - (distance - at), count);
    at += count;
  }
  if (distance >= kCopySlack) {
    for (; at < end; at += kCopySlack) std::memcpy(out + at, out + (at - distance), kCopySlack);
  } else {
    for (; at < end; at++) out[at] = out[at - distance];
  }
}

}  // namespace

void BlockCompressor::setDictionary(const uint8_t* dictionary) {
  std::memcpy(window_.data(), dictionary, kDictionaryBytes);
  table_.fill(0);
  for (size_t at = 0; at + kMatchMargin <= kDictionaryBytes; at++)
    table_[hashOfFive(&window_[at])] = static_cast<uint16_t>(at);
}

uint8_t* BlockCompressor::compress(std::span<const uint8_t> block, uint8_t* out) {
  uint8_t* const window = window_.data();
  std::memcpy(window + kDictionaryBytes, block.data(), block.size());
  // Each slot that the block changes, above what it held, so that the next block sees the dictionary alone.
  uint32_t changes[kStoredBlockBytes], *changed = changes;
  const size_t end = kDictionaryBytes + block.size();
  size_t written = kDictionaryBytes;
  for (size_t at = written; at + kMatchMargin <= end;) {
    const uint32_t slot = hashOfFive(window + at);
    size_t from = std::exchange(table_[slot], static_cast<uint16_t>(at));
    *changed++ = slot << 16 | static_cast<uint32_t>(from);
    if (loadUnaligned<uint32_t>(window + from) != loadUnaligned<uint32_t>(window + at)) {
      at += 1 + ((at - written) >> kSkipShift);
      continue;
    }
    const size_t matchEnd = at + commonLength(window + from, window + at, end - at);
    while (at > written && from > 0 && window[at - 1] == window[from - 1]) at--, from--;
    const size_t matchCode = matchEnd - at - kMinMatch;
    out = writeLiterals(window + written, at - written, matchCode, out);
    const auto distance = static_cast<uint16_t>(at - from);
    std::memcpy(out, &distance, 2);
    out += 2;
    if (matchCode >= kLongLength) out = writeLongLength(matchCode, out);
    written = at = matchEnd;
  }
  for (; changed > changes; changed--) table_[changed[-1] >> 16] = static_cast<uint16_t>(changed[-1]);
  return written < end ? writeLiterals(window + written, end - written, 0, out) : out;
}

void prefetchMatches(std::span<const uint8_t> block, std::span<const uint8_t> dictionary, size_t wanted) {
  const auto dictionaryEnd = reinterpret_cast<uintptr_t>(dictionary.data() + dictionary.size());
  const uint8_t* const end = block.data() + block.size();
  size_t at = 0;
  for (const uint8_t* in = block.data(); at < wanted && end - in >= kShortSequence;) {
    size_t literals = *in >> 4, length = *in & 15;
    in++;
    if (literals == kLongLength && (!readLongLength(in, end, literals) || literals + 2 > size_t(end - in))) return;
    at += literals;
    const size_t distance = loadUnaligned<uint16_t>(in + literals);
    prefetch(reinterpret_cast<const void*>(dictionaryEnd - std::max(distance, at + 1) + at));
    in += literals + 2;
    if (length == kLongLength && !readLongLength(in, end, length)) return;
    at += length + kMinMatch;
  }
}

bool decompressBlock(std::span<const uint8_t> block, std::span<const uint8_t> dictionary, size_t wanted, uint8_t* out) {
  const uint8_t* in = block.data();
  const uint8_t* const end = in + block.size();
  const uint8_t* const dictionaryEnd = dictionary.data() + dictionary.size();
  for (size_t at = 0; at < wanted;) {
    // Nearly every sequence has few literals and a short match from far enough back, and so needs few checks.
    for (const size_t stop = std::min(wanted, size_t{kLongBlockBytes} - kShortSequence);
         at < stop && end - in >= kShortSequence;) {
      const size_t literals = *in >> 4, length = (*in & 15) + kMinMatch, middle = at + literals;
      const size_t distance = loadUnaligned<uint16_t>(in + 1 + literals);
      // Which of the two holds a match is hard to predict, so this is written to need no branch.
      const size_t inDictionary = -size_t{distance > middle}, back = distance - (middle & inDictionary);
      if (literals == kLongLength || length > kCopySlack || back < kCopySlack || back > dictionary.size()) [[unlikely]]
        break;
      const auto written = reinterpret_cast<uintptr_t>(out + middle);
      const uintptr_t sourceEnd = written + ((reinterpret_cast<uintptr_t>(dictionaryEnd) - written) & inDictionary);
      std::memcpy(out + at, in + 1, kCopySlack);
      std::memcpy(out + middle, reinterpret_cast<const uint8_t*>(sourceEnd - back), kCopySlack);
      in += 3 + literals;
      at = middle + length;
    }
    if (at >= wanted) break;
    if (in == end) return false;
    size_t literals = *in >> 4, length = *in & 15;
    in++;
    if (literals == kLongLength && !readLongLength(in, end, literals)) return false;
    const size_t left = end - in;
    if (literals > left || literals > kLongBlockBytes - at) return false;
    if (literals <= kCopySlack && left >= kCopySlack) {
      std::memcpy(out + at, in, kCopySlack);
    } else {
      std::memcpy(out + at, in, literals);
    }
    in += literals;
    at += literals;
    if (at >= wanted) break;

    if (end - in < 2) return false;
    const size_t distance = loadUnaligned<uint16_t>(in);
    in += 2;
    if (length == kLongLength && !readLongLength(in, end, length)) return false;
    length += kMinMatch;
    if (distance == 0 || distance > at + dictionary.size() || length > kLongBlockBytes - at) return false;
    copyMatch(dictionary, out, at, distance, length);
    at += length;
  }
  return true;
}

}  // namespace numen
