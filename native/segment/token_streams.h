// A document's token stream as a segment holds it: its number of units, a bit for each that is set if it takes two
// bytes, and then the bytes. Each unit is less kFirstWord, modulo 2^16, so the 256 commonest words take one byte. With
// the widths apart from the bytes, one shuffle unpacks eight units.
#pragma once

#include "segment/corpus.h"

namespace numen {

struct TokenStreams {
  // For a range of the documents.
  std::vector<uint32_t> ends;
  Growing<uint8_t> bytes;
};

TokenStreams packStreams(const Corpus& corpus, uint32_t first, uint32_t end);

// kStreamPadding bytes past the stream must be readable. The units last until this thread's next call.
Units unpackStream(const Kernels& kernels, const Pages& pages, std::span<const uint8_t> stream);

}  // namespace numen
