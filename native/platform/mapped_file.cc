#include "platform/mapped_file.h"

#include <system_error>

#include "platform/error.h"

#ifdef _WIN32
#include <windows.h>

#include <filesystem>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace numen {
namespace {

[[noreturn]] void fail(const std::string& path, int number) {
  const std::error_code error(number, std::system_category());
  if (error == std::errc::no_such_file_or_directory) throwCorrupt(path, "it is missing");
  throw Error("IO_ERROR", "Could not open " + path + ": " + error.message());
}

}  // namespace

#ifdef _WIN32
// An absolute path in the form that Node gives to Windows. In any other, a path is limited to 260 characters, and a
// folder's name loses a final dot.
static std::string namespaced(const std::string& path) {
  if (path.starts_with(R"(\\?\)") || path.starts_with(R"(\\.\)")) return path;
  return path.starts_with(R"(\\)") ? R"(\\?\UNC\)" + path.substr(2) : R"(\\?\)" + path;
}

MappedFile::MappedFile(const std::string& path) {
  const std::string full = namespaced(path);
  const std::filesystem::path wide(std::u8string(full.begin(), full.end()));
  const HANDLE file = CreateFileW(wide.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                  nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) fail(path, GetLastError());
  LARGE_INTEGER size{};
  GetFileSizeEx(file, &size);
  size_ = static_cast<size_t>(size.QuadPart);
  const HANDLE mapping = size_ > 0 ? CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr) : nullptr;
  if (mapping) address_ = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
  const DWORD error = GetLastError();
  if (mapping) CloseHandle(mapping);
  CloseHandle(file);
  if (size_ > 0 && !address_) fail(path, error);
}

MappedFile::~MappedFile() {
  if (address_) UnmapViewOfFile(address_);
}
#else
MappedFile::MappedFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) fail(path, errno);
  struct stat status{};
  int error = fstat(file, &status) == 0 ? 0 : errno;
  size_ = static_cast<size_t>(status.st_size);
  if (size_ > 0) address_ = mmap(nullptr, size_, PROT_READ, MAP_SHARED, file, 0);
  if (address_ == MAP_FAILED) error = errno;
  close(file);
  if (error != 0) fail(path, error);
}

MappedFile::~MappedFile() {
  if (address_) munmap(address_, size_);
}
#endif

}  // namespace numen
