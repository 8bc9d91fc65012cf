#include "segment/header.h"

#include "format_1/searchable_part.h"
#include "platform/error.h"

namespace numen {
namespace {

SegmentHeader readTaggedHeader(const Pages& pages) {
  const auto integer = [&](size_t position) { return loadUnaligned<uint32_t>(pages.need(position * 4, 4)); };
  if (integer(Header::kMagic) != kSegmentMagic) pages.fail("it is not a segment");
  const uint32_t version = integer(Header::kVersion);
  if (version < 2 || version > kSegmentVersion) {
    throw Error("FORMAT_UNSUPPORTED",
                pages.name() + " has format " + std::to_string(version) + ", which this release cannot read");
  }
  SegmentHeader header{
      version, integer(Header::kDocumentCount), integer(Header::kWordCount), integer(Header::kTotalLength), {}};
  for (size_t at = Header::kSections, left = integer(Header::kSectionCount); left > 0; at += 3, left--) {
    if (const uint32_t tag = integer(at); tag < kSectionCount)
      header.sections[tag] = {integer(at + 1), integer(at + 2)};
  }
  return header;
}

}  // namespace

SegmentHeader readHeader(const Pages& pages) {
  const SegmentHeader header = format1::isUsedBy(pages) ? format1::readHeader(pages) : readTaggedHeader(pages);
  bool plausible = header.documentCount <= kSegmentCapacity &&
                   header.wordCount < std::min<size_t>(pages.size(), kMaxSegmentBytes / 2);
  for (const auto [offset, size] : header.sections)
    plausible &= offset % 8 == 0 && size_t{offset} + size <= pages.size();
  if (!plausible) pages.fail("it is not a segment");
  return header;
}

}  // namespace numen
