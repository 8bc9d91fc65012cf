#include "store/hit_reader.h"

#include <algorithm>

namespace numen {
namespace {

// The offsets of the blocks follow them.
size_t idOffsetOf(const HitPlace& hit) {
  const size_t blocks = (hit.documentCount + kIdsPerBlock - 1) / kIdsPerBlock;
  return size_t{hit.records.idsStart} + hit.records.idsLength - 4 * (blocks + 1 - hit.document / kIdsPerBlock);
}

// A JSON array.
std::string_view idBlockOf(const HitPlace& hit) {
  if (hit.records.idsLength == 0) return {};
  const uint8_t* offsets = hit.pages.need(idOffsetOf(hit), 8);
  const size_t start = loadUnaligned<uint32_t>(offsets), end = loadUnaligned<uint32_t>(offsets + 4);
  if (start + 2 >= end || end > hit.records.idsLength) hit.pages.fail("its records cannot be read");
  return {reinterpret_cast<const char*>(hit.pages.need(hit.records.idsStart + start, end - start)), end - start};
}

// An item of an array of numbers and strings.
std::string_view itemOf(std::string_view array, uint32_t position) {
  size_t start = 1, at = 1;
  for (uint32_t commas = 0; at + 1 < array.size(); at++) {
    if (array[at] == '"') {
      while (++at < array.size() && array[at] != '"') at += array[at] == '\\';
      continue;
    }
    const bool isComma = array[at] == ',';
    commas += isComma;
    if (commas > position) break;
    start = isComma ? at + 1 : start;
  }
  return array.substr(start, at - start);
}

struct OpenHit {
  std::string_view ids;
  std::optional<RunReader> run;
  uint32_t inRun;
  RunReader::Extent extent;
};

}  // namespace

// Each step misses the cache, so it is taken for all the hits before the next.
void appendRecords(std::span<const HitPlace> hits, size_t mostBytes, std::string& json) {
  std::vector<OpenHit> open(hits.size());
  for (size_t at = 0; at < hits.size(); at++) {
    const HitPlace& hit = hits[at];
    if (hit.records.idsLength > 0) hit.pages.prefetch(idOffsetOf(hit));
    const auto after = std::ranges::upper_bound(hit.records.runs, hit.document, {}, &RecordPlaces::Run::first);
    if (after == hit.records.runs.begin() || hit.document - after[-1].first >= after[-1].count) continue;
    const RecordPlaces::Run& run = after[-1];
    open[at].run = run.bytes ? RunReader({run.bytes, run.byteLength}) : RunReader(hit.pages, run.start, run.byteLength);
    open[at].run->prefetchExtent(open[at].inRun = hit.document - run.first);
  }
  for (size_t at = 0; at < hits.size(); at++) {
    open[at].ids = idBlockOf(hits[at]);
    for (size_t line = 0; line < std::min<size_t>(open[at].ids.size(), 512); line += 64) prefetch(&open[at].ids[line]);
    if (open[at].run) open[at].run->prefetchBlockEnds(open[at].extent = open[at].run->extentOf(open[at].inRun, 1));
  }
  for (const OpenHit& hit : open) {
    if (hit.run) hit.run->prefetchBlocks(hit.extent);
  }
  for (size_t at = 0, ahead = 0; at < hits.size(); at++) {
    for (; ahead < std::min(hits.size(), at + 2) && json.size() < mostBytes; ahead++) {
      if (open[ahead].run) open[ahead].run->prefetchDictionary(open[ahead].extent);
    }
    const auto& [ids, run, inRun, extent] = open[at];
    json.append(ids.empty() ? "null" : itemOf(ids, hits[at].document % kIdsPerBlock)).push_back(',');
    if (run && json.size() + extent.end - extent.start <= mostBytes) {
      run->append(extent, json);
    } else {
      json.append("null");
    }
    json.push_back(',');
  }
}

}  // namespace numen
