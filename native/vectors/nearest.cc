// Mirrors src/engine/fallback/vectors/nearest.ts, which explains it.
#include "vectors/nearest.h"

#include <bit>

#include "platform/parallel.h"
#include "vectors/code_search.h"
#include "vectors/exact_scan.h"
#include "vectors/sparse_scan.h"

namespace numen {
namespace {

// Comparing fewer bytes than this does not repay starting a thread.
constexpr size_t kBytesPerThread = 8 << 20;
// Nor do fewer queries that do not share a pass over memory.
constexpr size_t kQueriesPerThread = 4;
// As in nearest.ts.
constexpr size_t kLeastWatched = 10, kCodesPerRow = 64;

bool prefersCodes(const VectorScope& scope, const VectorQueries& queries) {
  if (queries.effort == 0 || scope.segment->countOf(Section::kClusters) == 0) return false;
  size_t passing = scope.mask->empty() ? scope.segment->documentCount() : 0;
  for (const uint32_t bits : *scope.mask) passing += std::popcount(bits);
  return passing * kCodesPerRow > scope.segment->documentCount();
}

std::vector<const uint8_t*> rowsOf(const VectorSpace& space, std::span<const uint8_t> bytes) {
  std::vector<const uint8_t*> rows;
  while (space.isSparse() ? SparseRow::fitsIn(bytes) : bytes.size() >= space.rowBytes()) {
    rows.push_back(bytes.data());
    bytes = bytes.subspan(space.isSparse() ? SparseRow{bytes.data()}.byteLength() : space.rowBytes());
  }
  return rows;
}

// Each thread takes a share of every segment.
void scanExactly(const Profile& profile, std::span<const VectorScope> scopes, const VectorQueries& queries,
                 std::vector<TopHits>& tops, size_t threads) {
  size_t work = 0;
  for (const auto& scope : scopes) work += scope.segment->documentCount() * queries.rows.size();
  threads = std::max<size_t>(1, std::min(threads, work / kBytesPerThread));
  std::vector<std::vector<TopHits>> others(threads - 1, tops);
  runInParallel(threads, threads, [&](size_t share) {
    ExactScan scan(profile, queries.rows.data(), share == 0 ? tops : others[share - 1]);
    for (const auto& scope : scopes) {
      const size_t count = scope.segment->documentCount();
      for (size_t document = count * share / threads, end = count * (share + 1) / threads; document < end; document++) {
        if (scope.allows(static_cast<uint32_t>(document))) scan.add(scope, static_cast<uint32_t>(document));
      }
    }
    scan.flush();
  });
  for (auto& share : others) {
    for (size_t query = 0; query < tops.size(); query++) {
      for (const Hit& hit : std::move(share[query]).ranked()) tops[query].offer(hit.address, hit.score);
    }
  }
}

}  // namespace

std::vector<std::vector<Hit>> findNearest(const Profile& profile,
                                          std::span<const std::shared_ptr<SegmentReader>> segments,
                                          std::span<const Bitmap> masks, const VectorQueries& queries, size_t threads) {
  const VectorSpace& space = profile.vectors;
  std::vector<VectorScope> exact, coded;
  for (size_t position = 0; position < segments.size(); position++) {
    const VectorScope scope{segments[position].get(), &masks[position], position * kSegmentCapacity};
    (space.isApproximate && prefersCodes(scope, queries) ? coded : exact).push_back(scope);
  }
  const auto rows = rowsOf(space, queries.rows);
  const size_t watched = coded.empty() ? queries.limit : std::max(queries.limit, kLeastWatched);
  std::vector<TopHits> tops(rows.size(), TopHits(watched, queries.least));
  if (!space.isSparse() && !exact.empty()) scanExactly(profile, exact, queries, tops, threads);

  threads = std::max<size_t>(1, std::min(threads, rows.size() / kQueriesPerThread));
  const auto searchEach = [&](auto makeSearch) {
    runInParallel(threads, threads, [&](size_t share) {
      auto search = makeSearch();
      for (size_t query = share; query < rows.size(); query += threads) search.run(rows[query], tops[query]);
    });
  };
  if (space.isSparse()) searchEach([&] { return SparseScan(exact); });
  if (!coded.empty()) searchEach([&] { return CodeSearch(profile, coded, queries.effort); });

  std::vector<std::vector<Hit>> results;
  for (TopHits& top : tops) {
    results.push_back(std::move(top).ranked());
    results.back().resize(std::min(results.back().size(), queries.limit));
  }
  return results;
}

}  // namespace numen
