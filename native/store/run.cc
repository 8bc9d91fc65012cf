#include "store/run.h"

#include "platform/error.h"

namespace numen {
namespace {

// Where the parts of a run start.
struct RunLayout {
  RunLayout(size_t documentCount, size_t textLength)
      : dictionaryLength(std::min<size_t>(textLength, kDictionaryBytes)),
        blockCount((textLength - dictionaryLength + kStoredBlockBytes - 1) / kStoredBlockBytes),
        blockEnds(kRunHeaderBytes + 4 * documentCount),
        dictionary(blockEnds + 4 * blockCount),
        blocks(dictionary + dictionaryLength) {}

  size_t dictionaryLength, blockCount, blockEnds, dictionary, blocks;
};

void storeInteger(uint8_t* to, size_t value) {
  const auto integer = static_cast<uint32_t>(value);
  std::memcpy(to, &integer, 4);
}

}  // namespace

std::span<const uint8_t> RunWriter::pack() {
  text.push(kDocumentSeparator);
  packed_.assign(kRunHeaderBytes, 0);
  size_t documentCount = 0;
  for (const uint8_t* at = text.begin(); at < text.end(); documentCount++) {
    at = static_cast<const uint8_t*>(std::memchr(at, kDocumentSeparator, text.end() - at)) + 1;
    storeInteger(packed_.reserve(4), at - text.begin());
    packed_.setEnd(packed_.end() + 4);
  }
  const RunLayout layout(documentCount, text.size());
  packed_.reserve(layout.blocks + layout.blockCount * kMostPackedBlockBytes);
  uint8_t* const run = packed_.data();
  storeInteger(run, documentCount);
  storeInteger(run + 4, text.size());
  uint8_t* out = std::copy_n(text.data(), layout.dictionaryLength, run + layout.dictionary);
  if (layout.blockCount > 0) compressor_.setDictionary(text.data());
  for (size_t block = 0; block < layout.blockCount; block++) {
    const auto rest = text.view().subspan(kDictionaryBytes + block * kStoredBlockBytes);
    out = compressor_.compress(rest.first(std::min<size_t>(rest.size(), kStoredBlockBytes)), out);
    storeInteger(run + layout.blockEnds + 4 * block, out - (run + layout.blocks));
  }
  packed_.setEnd(out);
  return packed_.view();
}

RunReader::RunReader(std::span<const uint8_t> bytes) : bytes_(bytes) { readHeader(); }

RunReader::RunReader(const Pages& pages, size_t start, size_t length) : pages_(&pages), start_(start) {
  if (start > pages.size() || length > pages.size() - start) fail();
  bytes_ = {pages.need(start, 0), length};
  readHeader();
}

void RunReader::readHeader() {
  const uint8_t* header = need(0, kRunHeaderBytes).data();
  documentCount_ = loadUnaligned<uint32_t>(header);
  textLength_ = loadUnaligned<uint32_t>(header + 4);
  if (RunLayout(documentCount_, textLength_).blocks > bytes_.size()) fail();
}

RunReader::Extent RunReader::extentOf(size_t first, size_t count) const {
  if (first + count > documentCount_) fail();
  const size_t start = endBefore(kRunHeaderBytes, first), end = endBefore(kRunHeaderBytes, first + count);
  if (start >= end || end > textLength_) fail();
  // Without the last separator.
  return {start, end - 1};
}

void RunReader::prefetchBlock(Extent extent) const {
  if (extent.start < kDictionaryBytes) return;
  const RunLayout layout(documentCount_, textLength_);
  const size_t inBlocks = extent.start - kDictionaryBytes;
  const size_t start = layout.blocks + endBefore(layout.blockEnds, inBlocks / kStoredBlockBytes);
  // About half of what is decoded is read.
  const size_t decoded = std::min<size_t>(kStoredBlockBytes, inBlocks % kStoredBlockBytes + extent.end - extent.start);
  for (size_t at = start; at < std::min(start + decoded * 5 / 8 + 64, bytes_.size()); at += 64) prefetch(&bytes_[at]);
}

void RunReader::append(Extent extent, std::string& text) const {
  const RunLayout layout(documentCount_, textLength_);
  const auto dictionary = need(layout.dictionary, layout.dictionaryLength);
  const size_t textStart = text.size();
  size_t at = extent.start;
  const auto take = [&](const uint8_t* bytes, size_t count) {
    text.append(reinterpret_cast<const char*>(bytes), count);
    at += count;
  };
  if (at < dictionary.size()) take(&dictionary[at], std::min(extent.end, dictionary.size()) - at);
  uint8_t decoded[kStoredBlockBytes + kCopySlack];
  while (at < extent.end) {
    const size_t block = (at - kDictionaryBytes) / kStoredBlockBytes;
    const size_t skipped = (at - kDictionaryBytes) % kStoredBlockBytes;
    const size_t wanted = std::min<size_t>(kStoredBlockBytes, skipped + extent.end - at);
    const size_t start = endBefore(layout.blockEnds, block), end = endBefore(layout.blockEnds, block + 1);
    if (start > end) fail();
    const auto packed = need(layout.blocks + start, end - start);
    if (text.size() == textStart) prefetchMatches(packed, dictionary, wanted);
    if (!decompressBlock(packed, dictionary, wanted, decoded)) fail();
    take(decoded + skipped, wanted - skipped);
  }
}

std::span<const uint8_t> RunReader::need(size_t offset, size_t length) const {
  if (offset > bytes_.size() || length > bytes_.size() - offset) fail();
  if (pages_) pages_->need(start_ + offset, length);
  return bytes_.subspan(offset, length);
}

size_t RunReader::endBefore(size_t table, size_t at) const {
  return at == 0 ? 0 : loadUnaligned<uint32_t>(need(table + 4 * (at - 1), 4).data());
}

void RunReader::fail() const {
  const char* problem = "its stored documents cannot be read";
  if (pages_) pages_->fail(problem);
  throwCorrupt("A segment in memory", problem);
}

}  // namespace numen
