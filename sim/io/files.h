#pragma once
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/core/limits.h"

namespace crowdsim {

/// Returns the whole file in UTF-8. Throws InputError, whose message begins with `where` the file was asked for.
std::string read_text(const std::filesystem::path& file, size_t most_bytes = kLargestListFile,
                      const std::string& where = "");
/// Does the same, with `decode` instead of as_utf8().
std::string read_file(const std::filesystem::path& file, size_t most_bytes, const std::string& where,
                      const std::function<std::string(std::string)>& decode);
/// Returns up to so many bytes of a regular file. It reads none of any other, which could be read only once.
std::string start_of(const std::filesystem::path& file, size_t bytes, uint64_t skipped = 0);
/// Returns 0 for all but a regular file.
uint64_t size_of(const std::filesystem::path& file);

/// Returns the extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// This is a file that is being written. Calls throw MachineError.
class OutputFile {
 public:
  /// `flags` are those of open(). Messages speak of `name`.
  OutputFile(const std::filesystem::path& file, int flags, std::string name);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// If the write fails, the file is cut back to what it was.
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

/// Returns the name that a file has until it is whole.
std::filesystem::path draft_of(const std::filesystem::path& file);

/// The file is either replaced whole or left as it was, also behind a symbolic link. A pipe or a device is written
/// through. Throws MachineError.
void write_whole(const std::filesystem::path& file, std::string_view content);
void write_whole(const std::filesystem::path& file, const std::function<void(OutputFile&)>& fill);

/// Returns whether the file is one of `files`, under any name or link.
bool is_among(const std::filesystem::path& file, const std::vector<std::filesystem::path>& files);
/// Throws InputError if writing `output` would replace one of the inputs.
void require_no_input(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs);

/// Makes the folder and those above it. Throws InputError, or MachineError if the disk is full.
void make_folder(const std::filesystem::path& folder);
/// Throws InputError if `file` plainly cannot be written, so that no long work is done for nothing.
void require_writable(const std::filesystem::path& file);
/// Does the same, and also throws if it holds anything and may not be replaced. The message names the `option` for
/// that.
void require_free(const std::filesystem::path& file, bool overwrite, std::string_view option = "--overwrite");

}  // namespace crowdsim
