#pragma once

#include <stdexcept>
#include <string>

namespace numen {

// Becomes a NumenError with this code.
struct Error : std::runtime_error {
  Error(const char* code, const std::string& message) : std::runtime_error(message), code(code) {}
  const char* code;
};

[[noreturn]] inline void throwCorrupt(const std::string& file, const std::string& problem) {
  throw Error("INDEX_CORRUPT", file + " is damaged: " + problem);
}

}  // namespace numen
