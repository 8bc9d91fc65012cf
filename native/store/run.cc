#include "store/run.h"

#include "platform/error.h"

namespace numen {
namespace {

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
  const RunLayout layout(documentCount, text.size(), kStoredBlockBytes);
  packed_.reserve(layout.blocks + layout.blockCount * kMostPackedBlockBytes);
  uint8_t* const run = packed_.data();
  storeInteger(run, documentCount + kHasShortBlocks);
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
  const auto first = loadUnaligned<uint32_t>(header);
  documentCount_ = first & ~kHasShortBlocks;
  textLength_ = loadUnaligned<uint32_t>(header + 4);
  layout_ = {documentCount_, textLength_, first & kHasShortBlocks ? kStoredBlockBytes : kLongBlockBytes};
  if (layout_.blocks > bytes_.size()) fail();
}

RunReader::Extent RunReader::extentOf(size_t first, size_t count) const {
  if (first + count > documentCount_) fail();
  const size_t start = endBefore(kRunHeaderBytes, first), end = endBefore(kRunHeaderBytes, first + count);
  if (start >= end || end > textLength_) fail();
  // Without the last separator.
  return {start, end - 1};
}

void RunReader::prefetchBlockEnds(Extent extent) const {
  if (extent.start >= kDictionaryBytes) prefetch(&bytes_[layout_.blockEnds + 4 * layout_.blockOf(extent.start) - 4]);
}

void RunReader::prefetchBlocks(Extent extent) const {
  if (extent.start < kDictionaryBytes) return;
  const size_t start = layout_.blocks + endBefore(layout_.blockEnds, layout_.blockOf(extent.start));
  // About half of what is decoded is read.
  const size_t decoded = std::min<size_t>(kLongBlockBytes, layout_.placeOf(extent.start) + extent.end - extent.start);
  for (size_t at = start; at < std::min(start + decoded * 5 / 8 + 64, bytes_.size()); at += 64) prefetch(&bytes_[at]);
}

std::span<const uint8_t> RunReader::packedBlock(size_t block) const {
  const size_t start = endBefore(layout_.blockEnds, block), end = endBefore(layout_.blockEnds, block + 1);
  if (start > end) fail();
  return need(layout_.blocks + start, end - start);
}

void RunReader::prefetchDictionary(Extent extent) const {
  const auto dictionary = bytes_.subspan(layout_.dictionary, layout_.dictionaryLength);
  const size_t end = std::min<size_t>(extent.end, extent.start + kLongBlockBytes);
  for (size_t at = std::max(extent.start, dictionary.size()); at < end;) {
    const size_t skipped = layout_.placeOf(at), wanted = std::min(size_t{1} << layout_.blockShift, skipped + end - at);
    prefetchMatches(packedBlock(layout_.blockOf(at)), dictionary, wanted);
    at += wanted - skipped;
  }
}

void RunReader::append(Extent extent, std::string& text) const {
  const auto dictionary = need(layout_.dictionary, layout_.dictionaryLength);
  size_t at = extent.start;
  const auto take = [&](const uint8_t* bytes, size_t count) {
    text.append(reinterpret_cast<const char*>(bytes), count);
    at += count;
  };
  if (at < dictionary.size()) take(&dictionary[at], std::min(extent.end, dictionary.size()) - at);
  uint8_t decoded[kLongBlockBytes + kCopySlack];
  while (at < extent.end) {
    const size_t skipped = layout_.placeOf(at);
    const size_t wanted = std::min(size_t{1} << layout_.blockShift, skipped + extent.end - at);
    if (!decompressBlock(packedBlock(layout_.blockOf(at)), dictionary, wanted, decoded)) fail();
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
