#include "sim/io/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "sim/error.h"

namespace crowdsim {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestFile = size_t{1} << 30;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

std::string read_text(const fs::path& file, const std::string& place) {
  const auto refuse = [&](const std::string& cause) {
    return InputError(place, fmt::format("cannot read {}: {}", file.string(), cause));
  };
  const File stream(std::fopen(file.c_str(), "rb"));
  if (!stream) throw refuse(last_error());
  std::string text;
  std::array<char, 1 << 16> block{};
  for (size_t size = block.size(); size == block.size();) {
    size = std::fread(block.data(), 1, block.size(), stream.get());
    if (std::ferror(stream.get()) != 0) throw refuse(last_error());
    if (std::string_view(block.data(), size).find('\0') != std::string_view::npos) throw refuse("it is not UTF-8 text");
    if (text.append(block.data(), size).size() > kLargestFile) throw refuse("it is larger than 1 GiB");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::string extension_of(const fs::path& file) {
  std::string extension = file.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

void write_whole(const fs::path& file, std::string_view content) {
  std::error_code ignored;
  // Renaming would replace a link such as /dev/stdout, or a pipe, instead of writing through it.
  const fs::file_status status = fs::symlink_status(file, ignored);
  const bool direct = fs::exists(status) && !fs::is_regular_file(status);
  const fs::path draft = direct ? file : fs::path(fmt::format("{}.{}.part", file.string(), getpid()));
  const File stream(std::fopen(draft.c_str(), "wb"));
  if (stream && std::fwrite(content.data(), 1, content.size(), stream.get()) == content.size() &&
      std::fflush(stream.get()) == 0 &&
      (direct || (fsync(fileno(stream.get())) == 0 && std::rename(draft.c_str(), file.c_str()) == 0))) {
    return;
  }
  const std::string cause = last_error();
  if (!direct) fs::remove(draft, ignored);
  throw MachineError(fmt::format("cannot write {}: {}", file.string(), cause));
}

void require_writable(const fs::path& file) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) throw InputError(fmt::format("cannot write {}: it is a folder", file.string()));
  const fs::path target = fs::exists(file, ignored) ? file : file.parent_path() / ".";
  if (access(target.c_str(), W_OK) != 0)
    throw InputError(fmt::format("cannot write {}: {}", file.string(), last_error()));
}

}  // namespace crowdsim
