#include "segment/sorted_words.h"

#include "analysis/signature.h"

namespace numen {

SortedWords::SortedWords(const Pages& pages, const SegmentHeader& header)
    : pages_(pages),
      size_(header.wordCount),
      offsets_(tableOf(pages, header, Section::kWordOffsets)),
      bytes_(header.sections[Section::kWordBytes]),
      samples_(header.sections[Section::kWordSamples]),
      signatures_(size_ / kSignatureBlock + 1),
      hasSignatures_(signatures_.size()) {
  if (size_ + 1 != offsets_.size()) pages.fail("it is not a segment");
}

inline bool SortedWords::sortsBefore(uint32_t ordinal, std::string_view text, uint64_t head) const {
  const auto [start, end] = offsets_.pairAt(ordinal);
  // Other sections follow the words, so eight bytes can be read wherever one starts.
  const uint64_t first = loadBigEndian(pages_.need(size_t{bytes_.offset} + start, 8));
  const uint64_t own = end - start < 8 ? first & ~(~0ull >> (end - start) * 8) : first;
  return own == head ? (*this)[ordinal] < text : own < head;
}

uint32_t SortedWords::firstFrom(std::string_view text) const {
  constexpr size_t kPrefetchedLines = 9;
  // The samples lie close together, and as a rule leave one run of words to search. Format 1 has none.
  const std::span samples(reinterpret_cast<const uint64_t*>(pages_.need(samples_.offset, samples_.size)),
                          samples_.size / 8);
  const uint64_t head = headOf(text);
  size_t before = 0;
  for (size_t left = samples.size(); left > 1; left -= left / 2)
    before += left / 2 & -size_t{samples[before + left / 2] < head};
  size_t after = before;
  while (after < samples.size() && samples[after] <= head) after++;
  auto low = static_cast<uint32_t>(before * kWordsPerSample);
  auto left = static_cast<uint32_t>((after < samples.size() ? after * kWordsPerSample : size_) - low);
  if (left == 0) return low;
  const size_t firstByte = size_t{bytes_.offset} + offsets_.leastNear(low);
  for (size_t line = 0; line < kPrefetchedLines; line++) pages_.prefetch(firstByte + line * 64);
  for (; left > 1; left -= left / 2) low += left / 2 & -uint32_t{sortsBefore(low + left / 2, text, head)};
  return low + sortsBefore(low, text, head);
}

std::optional<uint32_t> SortedWords::find(std::string_view word) const {
  const uint32_t ordinal = firstFrom(word);
  return ordinal < size_ && (*this)[ordinal] == word ? std::optional(ordinal) : std::nullopt;
}

std::pair<uint32_t, uint32_t> SortedWords::starting(std::string_view prefix) const {
  // No word holds this byte, so it sorts after every ending.
  const uint32_t first = firstFrom(prefix), end = firstFrom(std::string(prefix) + '\xff');
  return {first, std::max(first, end)};
}

const uint32_t* SortedWords::signatures(uint32_t block) const {
  if (hasSignatures(block)) return signatures_[block].get();
  const std::lock_guard lock(mutex_);
  if (!signatures_[block]) {
    auto made = std::make_unique<uint32_t[]>(kSignatureBlock);
    const uint32_t first = block * kSignatureBlock;
    for (uint32_t at = 0; at < kSignatureBlock && first + at < size_; at++) made[at] = signatureOf((*this)[first + at]);
    signatures_[block] = std::move(made);
    hasSignatures_[block].store(true, std::memory_order_release);
  }
  return signatures_[block].get();
}

}  // namespace numen
