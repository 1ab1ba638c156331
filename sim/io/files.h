#pragma once
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "sim/core/limits.h"

namespace crowdsim {

/// The whole file in UTF-8, however it was saved. Throws InputError, which names `place` as where it was asked for.
std::string read_text(const std::filesystem::path& file, size_t most_bytes = kLargestListFile,
                      const std::string& place = "");
/// The same, with `decode` in place of as_utf8().
std::string read_file(const std::filesystem::path& file, size_t most_bytes, const std::string& place,
                      const std::function<std::string(std::string)>& decode);
/// Up to so many bytes of a regular file; none of any other, which could be read only once.
std::string start_of(const std::filesystem::path& file, size_t bytes, uint64_t skipped = 0);
/// 0 for all but a regular file.
uint64_t size_of(const std::filesystem::path& file);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// A file that is being written. Calls throw MachineError.
class OutputFile {
 public:
  /// `flags` are those of open(). Messages speak of `name`.
  OutputFile(const std::filesystem::path& file, int flags, std::string name);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// If that fails, the file is cut back to what it was.
  void append(std::string_view bytes);
  void overwrite(uint64_t offset, std::string_view bytes);
  void truncate(uint64_t size);
  /// Returns once it is on the disk.
  void sync();
  [[nodiscard]] uint64_t size() const { return size_; }

 private:
  std::string name_;
  int descriptor_;
  uint64_t size_ = 0;
};

/// The name that a file has until it is whole.
std::filesystem::path draft_of(const std::filesystem::path& file);

/// The file is either replaced whole or left as it was. Throws MachineError.
void write_whole(const std::filesystem::path& file, std::string_view content);
void write_whole(const std::filesystem::path& file, const std::function<void(OutputFile&)>& fill);

/// Throws InputError if `file` plainly cannot be written, so that no long work is done for nothing.
void require_writable(const std::filesystem::path& file);
/// The same, and also if it holds anything and may not be replaced.
void require_free(const std::filesystem::path& file, bool overwrite);

}  // namespace crowdsim
