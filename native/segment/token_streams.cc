#include "segment/token_streams.h"

#include "segment/numbers.h"

namespace numen {
namespace {

// Gives each word its token by frequency. Needs room for two units for each of `units`.
uint16_t* rankUnits(Units units, const uint32_t* rankedTokens, uint16_t* out) {
  for (const uint16_t *at = units.data(), *end = at + units.size(); at < end;) {
    const uint32_t token = rankedTokens[readToken(at, end)];
    // As writeToken, but without its branch.
    *out = static_cast<uint16_t>(kLongToken + (token >> 16));
    out += token >= kLongToken;
    *out++ = static_cast<uint16_t>(token);
  }
  return out;
}

void packUnits(Units units, Growing<uint8_t>& bytes) {
  uint8_t* widths = writeNumber(bytes.reserve(kMaxNumberBytes + units.size() * 3), static_cast<uint32_t>(units.size()));
  uint8_t* out = widths + (units.size() + 7) / 8;
  const auto packSome = [&](Units some) {
    uint32_t bits = 0;
    for (size_t at = 0; at < some.size(); at++) {
      const auto value = static_cast<uint16_t>(some[at] - kFirstWord);
      const uint32_t isWide = value > 0xff;
      std::memcpy(out, &value, 2);
      out += 1 + isWide;
      bits |= isWide << at;
    }
    *widths++ = static_cast<uint8_t>(bits);
  };
  for (; units.size() >= 8; units = units.subspan(8)) packSome(units.first(8));
  if (!units.empty()) packSome(units);
  bytes.setEnd(out);
}

}  // namespace

TokenStreams packStreams(const Corpus& corpus, uint32_t first, uint32_t end) {
  TokenStreams streams;
  streams.bytes.reserve(size_t{corpus.tokenOffsets[end] - corpus.tokenOffsets[first]} * 2);
  Growing<uint16_t> ranked;
  for (uint32_t document = first; document < end; document++) {
    const uint32_t start = corpus.tokenOffsets[document];
    const Units units = corpus.tokens.view().subspan(start, corpus.tokenOffsets[document + 1] - start);
    uint16_t* const out = ranked.reserve(units.size() * 2);
    packUnits({out, rankUnits(units, corpus.rankedTokens.data(), out)}, streams.bytes);
    streams.ends.push_back(static_cast<uint32_t>(streams.bytes.size()));
  }
  return streams;
}

Units unpackStream(const Kernels& kernels, const Pages& pages, std::span<const uint8_t> stream) {
  thread_local Growing<uint16_t> buffer;
  const uint8_t *at = stream.data(), *const end = at + stream.size();
  const size_t count = readNumber(pages, at, end), widthBytes = (count + 7) / 8;
  if (widthBytes + count > static_cast<size_t>(end - at)) pages.fail("a token stream is cut short");
  uint16_t* const units = buffer.reserve(widthBytes * 8);
  // Each unit that rounds the count up to eight takes a byte from past the end.
  if (kernels.unpackUnits({at, widthBytes}, at + widthBytes, end, units) != end + (widthBytes * 8 - count))
    pages.fail("a token stream has the wrong length");
  return {units, count};
}

}  // namespace numen
