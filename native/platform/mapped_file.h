#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace numen {

// A whole file, mapped read-only. It holds no descriptor. The path is absolute and normalised, in UTF-8.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  ~MappedFile();

  std::span<const uint8_t> bytes() const { return {static_cast<const uint8_t*>(address_), size_}; }

 private:
  void* address_ = nullptr;
  size_t size_ = 0;
};

}  // namespace numen
