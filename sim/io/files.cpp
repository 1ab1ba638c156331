#include "sim/io/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <optional>

#include "sim/core/text.h"
#include "sim/io/encoding.h"

namespace crowdsim {
namespace {

namespace fs = std::filesystem;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string last_error() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_write(const std::string& name) {
  throw MachineError(fmt::format("cannot write {}: {}", name, last_error()));
}

std::string bytes_of(const fs::path& file, size_t most_bytes) {
  const File stream(std::fopen(file.c_str(), "rb"), std::fclose);
  if (!stream) throw InputError(last_error());
  const auto require_within = [&](size_t size) {
    if (size > most_bytes)
      throw InputError(fmt::format("it is larger than the limit of {} MiB", with_commas(most_bytes / kMebibyte)));
  };
  std::string bytes;
  std::error_code unsized;
  const size_t expected = fs::file_size(file, unsized);
  if (!unsized) {
    require_within(expected);
    bytes.reserve(expected);
  }
  std::array<char, 1 << 16> block{};
  for (size_t size = block.size(); size == block.size();) {
    size = std::fread(block.data(), 1, block.size(), stream.get());
    if (std::ferror(stream.get()) != 0) throw InputError(last_error());
    require_within(bytes.append(block.data(), size).size());
    if (unsized && fs::is_character_file(file) && block[0] == 0) throw InputError("it is not text");
  }
  return bytes;
}

/// Follows symbolic links to the regular file that a rename may replace or create. There is none behind a pipe, a
/// device, or a link such as /dev/stdout, which leads through /proc to a file that is already open.
std::optional<fs::path> replaceable_target(fs::path file) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && fs::is_symlink(file, ignored); ++links) {
    if (fs::weakly_canonical(file.parent_path() / ".", ignored).string().starts_with("/proc/")) return std::nullopt;
    file = file.parent_path() / fs::read_symlink(file, ignored);
  }
  const fs::file_status status = fs::symlink_status(file, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) return std::nullopt;
  return file;
}

/// Makes a change of name in the folder last through a power cut, where the file system can.
void sync_folder(const fs::path& folder) {
  const int descriptor = open((folder / ".").c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

std::string read_file(const fs::path& file, size_t most_bytes, const std::string& where,
                      const std::function<std::string(std::string)>& decode) {
  try {
    return decode(bytes_of(file, most_bytes));
  } catch (const InputError& error) {
    throw InputError(where, fmt::format("cannot read {}: {}", file.string(), error.what()));
  }
}

std::string read_text(const fs::path& file, size_t most_bytes, const std::string& where) {
  return read_file(file, most_bytes, where, as_utf8);
}

std::string start_of(const fs::path& file, size_t bytes, uint64_t skipped) {
  std::error_code ignored;
  const File stream(fs::is_regular_file(file, ignored) ? std::fopen(file.c_str(), "rb") : nullptr, std::fclose);
  std::string start(bytes, 0);
  start.resize(stream && fseeko(stream.get(), static_cast<off_t>(skipped), SEEK_SET) == 0
                   ? std::fread(start.data(), 1, bytes, stream.get())
                   : 0);
  return start;
}

uint64_t size_of(const fs::path& file) {
  std::error_code unsized;
  const uint64_t size = fs::file_size(file, unsized);
  return unsized ? 0 : size;
}

fs::path draft_of(const fs::path& file) { return fmt::format("{}.{}.part", file.string(), getpid()); }

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

OutputFile::OutputFile(const fs::path& file, int flags, std::string name)
    : name_(std::move(name)), descriptor_(open(file.c_str(), flags | O_WRONLY | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail_to_write(name_);
  size_ = std::max<off_t>(lseek(descriptor_, 0, SEEK_END), 0);
}

OutputFile::~OutputFile() { close(descriptor_); }

void OutputFile::append(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t written = write(descriptor_, rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(written);
    } else if (const int cause = errno; cause != EINTR) {
      if (ftruncate(descriptor_, static_cast<off_t>(size_)) == 0) lseek(descriptor_, 0, SEEK_END);
      errno = cause;
      fail_to_write(name_);
    }
  }
  size_ += bytes.size();
}

void OutputFile::overwrite(uint64_t offset, std::string_view bytes) {
  if (pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes))
    fail_to_write(name_);
}

void OutputFile::truncate(uint64_t size) {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_to_write(name_);
  size_ = lseek(descriptor_, 0, SEEK_END);
}

void OutputFile::sync() {
  if (fsync(descriptor_) != 0) fail_to_write(name_);
}

void write_whole(const fs::path& file, std::string_view content) {
  write_whole(file, [&](OutputFile& output) { output.append(content); });
}

void write_whole(const fs::path& file, const std::function<void(OutputFile&)>& fill) {
  const std::optional<fs::path> target = replaceable_target(file);
  if (!target) {
    OutputFile output(file, O_APPEND, file);
    return fill(output);
  }
  const fs::path draft = draft_of(*target);
  std::error_code ignored;
  try {
    OutputFile output(draft, O_CREAT | O_TRUNC, file);
    // A file that was private stays so.
    if (fs::exists(*target, ignored)) fs::permissions(draft, fs::status(*target).permissions(), ignored);
    fill(output);
    output.sync();
    if (std::rename(draft.c_str(), target->c_str()) != 0) fail_to_write(file);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
  sync_folder(target->parent_path());
}

bool is_among(const fs::path& file, const std::vector<fs::path>& files) {
  std::error_code absent;
  return std::ranges::any_of(files, [&](const fs::path& other) { return fs::equivalent(file, other, absent); });
}

void require_no_input(const fs::path& output, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (is_among(output, {input}))
      throw InputError(output.string(), "this would replace the input " + input.string() + "; choose another name");
  }
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device || error.value() == EDQUOT)
    throw MachineError("cannot make " + folder.string() + ": " + error.message());
  if (error) throw InputError(folder.string(), "cannot make this folder: " + error.message());
}

void require_writable(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) throw InputError(fmt::format("cannot write {}: it is a folder", file.string()));
  const std::optional<fs::path> target = replaceable_target(file);
  if ((fs::exists(file, ignored) && access(file.c_str(), W_OK) != 0) ||
      (target && access((target->parent_path() / ".").c_str(), W_OK) != 0))
    throw InputError(fmt::format("cannot write {}: {}", file.string(), last_error()));
}

void require_free(const fs::path& file, bool overwrite, std::string_view option) {
  require_writable(file);
  if (!overwrite && size_of(file) > 0)
    throw InputError(file.string(), fmt::format("this file would be lost; choose another name, or add {}", option));
}

}  // namespace crowdsim
