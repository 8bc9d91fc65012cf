#pragma once

#include "binding/calls.h"
#include "binding/handle.h"
#include "search/searcher.h"

namespace numen {

inline Segments segmentsOf(Napi::Value value) {
  const auto handles = value.As<Napi::Array>();
  Segments segments;
  for (uint32_t i = 0; i < handles.Length(); i++) segments.push_back(Handle::unwrap<SegmentReader>(handles.Get(i)));
  return segments;
}

inline Masks masksOf(Napi::Value value, const Segments& segments) {
  Masks masks(value.IsNull() ? 0 : segments.size());
  for (uint32_t i = 0; i < masks.size(); i++) {
    const Napi::Value mask = value.As<Napi::Array>().Get(i);
    if (mask.IsNull()) continue;
    const auto bits = itemsOf<uint32_t>(mask);
    if (bits.size() != segments[i]->blocks()) segments[i]->pages().fail("it holds another number of documents");
    masks[i].assign(bits.begin(), bits.end());
  }
  return masks;
}

}  // namespace numen
