#include "words/key_table.h"

#include <bit>
#include <numeric>

#include "analysis/word_keys.h"
#include "platform/parallel.h"

namespace numen {
namespace {

// The bits of a key that make its check. While the table is built they share an integer with an ordinal, so a list
// with over 16 million words has fewer than eight.
uint32_t checkBitsFor(uint32_t wordCount) { return ~0u << std::bit_width(wordCount | 0xffffff); }

// Has no branch on the length of a usual gap, which is hard to predict. Needs room for four bytes.
uint8_t* writeGap(uint8_t* out, uint32_t gap) {
  if (gap >= 1 << 21) [[unlikely]]
    return writeNumber(out, gap);
  const uint32_t hasSecond = gap >= 1 << 7, hasThird = gap >= 1 << 14;
  const uint32_t bytes = (gap & 0x7f) | (gap << 1 & 0x7f00) | (gap << 2 & 0x7f0000) | hasSecond << 7 | hasThird << 15;
  std::memcpy(out, &bytes, 4);
  return out + 1 + hasSecond + hasThird;
}

// Writes buckets from their entries, each of which is a check above an ordinal.
class BucketWriter {
 public:
  BucketWriter(uint32_t checkBits, Growing<uint8_t>& bytes) : checkBits_(checkBits), bytes_(bytes) {}

  // The entries ascend by ordinal. The lists go in the order in which their checks first come.
  void write(std::span<const uint32_t> entries) {
    uint8_t checks[257];
    size_t checkCount = 0;
    for (const uint32_t entry : entries) {
      checks[checkCount] = checkOf(entry);
      checkCount += ends_[checkOf(entry)]++ == 0;
    }
    uint32_t start = 0;
    for (const uint8_t check : std::span(checks, checkCount)) start += std::exchange(ends_[check], start);
    uint32_t* const ordinals = ordinals_.reserve(entries.size());
    for (const uint32_t entry : entries) ordinals[ends_[checkOf(entry)]++] = entry & ~checkBits_;
    uint8_t* out = bytes_.reserve(entries.size() * (1 + 2 * kMaxNumberBytes));
    const uint32_t* first = ordinals;
    for (const uint8_t check : std::span(checks, checkCount)) {
      const uint32_t* const last = ordinals + std::exchange(ends_[check], 0);
      *out++ = check;
      out = writeList(out, {std::exchange(first, last), last});
    }
    bytes_.setEnd(out);
  }

 private:
  uint8_t checkOf(uint32_t entry) const { return static_cast<uint8_t>((entry & checkBits_) >> 24); }

  static uint8_t* writeList(uint8_t* out, std::span<const uint32_t> ordinals) {
    // The length nearly always takes one byte.
    uint8_t *const gaps = out + 1, *end = writeGap(gaps, ordinals[0]);
    for (size_t at = 1; at < ordinals.size(); at++) {
      if (ordinals[at] != ordinals[at - 1]) end = writeGap(end, ordinals[at] - ordinals[at - 1]);
    }
    const auto length = static_cast<uint32_t>(end - gaps);
    if (length >= 128) std::memmove(gaps + (std::bit_width(length) - 1) / 7, gaps, length);
    return writeNumber(out, length) + length;
  }

  uint32_t checkBits_;
  Growing<uint8_t>& bytes_;
  Growing<uint32_t> ordinals_;
  // By check, and all zero between buckets.
  uint32_t ends_[256] = {};
};

}  // namespace

KeyTable writeKeyTable(const Profile& profile, std::span<const uint32_t> wordOffsets, const char* wordBytes,
                       size_t threads) {
  const auto wordCount = static_cast<uint32_t>(wordOffsets.size() - 1);
  // Each thread has several, since words differ in length from one end of the list to the other.
  const size_t ranges = threads > 1 ? threads * 4 : 1;
  const auto boundOf = [ranges](size_t count, size_t range) { return static_cast<uint32_t>(count * range / ranges); };
  std::vector<Growing<uint32_t>> keys(ranges);
  std::vector<uint32_t> keyEnds(wordCount);
  runInParallel(ranges, threads, [&](size_t range) {
    Growing<uint32_t> found;
    for (uint32_t ordinal = boundOf(wordCount, range), end = boundOf(wordCount, range + 1); ordinal < end; ordinal++) {
      const std::string_view word(wordBytes + wordOffsets[ordinal], wordOffsets[ordinal + 1] - wordOffsets[ordinal]);
      KeyedWord(profile, word).forEachKey([&](uint32_t key) { found.push(key); });
      keyEnds[ordinal] = static_cast<uint32_t>(found.size());
    }
    keys[range] = std::move(found);
  });
  size_t keyCount = 0, buckets = 1;
  for (const auto& found : keys) keyCount += found.size();
  while (buckets * kKeysPerBucket < keyCount) buckets *= 2;
  std::vector<uint32_t> next(buckets + 1);
  for (const auto& found : keys) {
    for (const uint32_t key : found.view()) next[(key & (buckets - 1)) + 1]++;
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  const uint32_t checkBits = checkBitsFor(wordCount);
  const Growing<uint32_t> entries(keyCount);
  for (size_t range = 0; range < ranges; range++) {
    const Growing<uint32_t> found = std::move(keys[range]);
    for (uint32_t ordinal = boundOf(wordCount, range), end = boundOf(wordCount, range + 1), at = 0; ordinal < end;
         ordinal++) {
      for (; at < keyEnds[ordinal]; at++)
        entries[next[found[at] & (buckets - 1)]++] = (found[at] & checkBits) | ordinal;
    }
  }
  std::vector<Growing<uint8_t>> parts(ranges);
  KeyTable table{std::vector<uint32_t>(buckets + 1), {}};
  runInParallel(ranges, threads, [&](size_t range) {
    Growing<uint8_t> bytes;
    BucketWriter writer(checkBits, bytes);
    for (size_t bucket = boundOf(buckets, range), end = boundOf(buckets, range + 1); bucket < end; bucket++) {
      const uint32_t start = bucket > 0 ? next[bucket - 1] : 0;
      writer.write(entries.view().subspan(start, next[bucket] - start));
      table.offsets[bucket + 1] = static_cast<uint32_t>(bytes.size());
    }
    parts[range] = std::move(bytes);
  });
  table.buckets = std::move(parts[0]);
  for (size_t range = 1; range < ranges; range++) {
    for (size_t bucket = boundOf(buckets, range); bucket < boundOf(buckets, range + 1); bucket++)
      table.offsets[bucket + 1] += static_cast<uint32_t>(table.buckets.size());
    table.buckets.append(parts[range].view());
  }
  return table;
}

KeyList KeyList::find(const Pages& pages, std::span<const uint8_t> bucket, uint32_t key, uint32_t wordCount) {
  const uint32_t wanted = (key & checkBitsFor(wordCount)) >> 24;
  for (const uint8_t *at = bucket.data(), *end = at + bucket.size(); at < end;) {
    const uint8_t check = *at++;
    const size_t length = readNumber(pages, at, end);
    if (length > static_cast<size_t>(end - at)) pages.fail("a list of words is cut short");
    if (check == wanted) return {pages, {at, length}};
    at += length;
  }
  return {pages, {}};
}

}  // namespace numen
