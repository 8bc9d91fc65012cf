// Mirrors src/engine/fallback/vectors/code-search.ts, which explains it.
#pragma once

#include "vectors/exact_scan.h"
#include "vectors/rotation.h"
#include "vectors/vector_sections.h"

namespace numen {

// A rotated query, in the forms that meet centres and codes.
struct QueryTables {
  explicit QueryTables(size_t width) : bytes(width), tables(width * 4) {}

  void set(std::span<const float> rotated);

  std::vector<int8_t> bytes;
  std::vector<uint8_t> tables;
  // What one unit of `bytes` and of `tables` stands for.
  float byteUnit = 0, tableUnit = 0;
  float squares = 0, absoluteSum = 0;
};

class CodeSearch {
 public:
  CodeSearch(const Profile& profile, std::span<const VectorScope> scopes, double effort);

  void run(const uint8_t* query, TopHits& top);

 private:
  struct Probe {
    float priority;
    // A position in `clusters_`.
    uint32_t cluster;
    bool operator<(const Probe& other) const { return priority < other.priority; }
  };
  struct Candidate {
    float bound;
    uint32_t document;
    const VectorScope* scope;
  };
  struct ScopedCluster {
    const VectorScope* scope;
    Cluster cluster;
  };

  void rankClusters();
  // Notes the candidates of a cluster, and gives how many of its vectors pass the mask.
  size_t probe(uint32_t cluster, float threshold);
  void rescore(ExactScan& scan, const TopHits& top);

  const Profile& profile_;
  size_t width_;
  double patience_;
  float margin_;
  Rotation rotation_;
  QueryTables query_;
  std::vector<ScopedCluster> clusters_;
  std::vector<const uint8_t*> centres_;
  // By cluster, the query's product with its centre.
  std::vector<float> products_;
  std::vector<Probe> probes_;
  std::vector<Candidate> candidates_;
};

}  // namespace numen
