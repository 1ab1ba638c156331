#include "sim/io/encoding.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <memory>

#include "crowdsim/error.h"

namespace crowdsim {
namespace {

using namespace std::string_view_literals;

/// Returns whether all of it was valid. `text` may be null.
bool convert(std::string_view bytes, const char* from, const char* to, std::string* text) {
  iconv_t opened = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(opened) == -1) throw MachineError(fmt::format("this system cannot read {}", from));
  const std::shared_ptr<void> owner(opened, iconv_close);
  char* in = const_cast<char*>(bytes.data());
  std::array<char, 1 << 14> block{};
  for (size_t left = bytes.size(); left > 0;) {
    char* out = block.data();
    size_t room = block.size();
    const bool failed = iconv(opened, &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG;
    if (text != nullptr) text->append(block.data(), out);
    if (failed) return false;
  }
  return true;
}

std::string converted(std::string_view bytes, const char* from) {
  std::string text;
  if (convert(bytes, from, "UTF-8", &text)) return text;
  throw InputError(
      fmt::format("line {} is neither UTF-8 nor {}; save the file as UTF-8", std::ranges::count(text, '\n') + 1, from));
}

/// Without a mark, UTF-16 shows by the zeros of a first letter. Null for other text.
const char* wide_encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return nullptr;
}

}  // namespace

std::string from_unicode(std::string bytes) {
  if (const char* encoding = wide_encoding_of(bytes)) bytes = converted(bytes, encoding);
  if (bytes.find('\0') != std::string::npos) throw InputError("it is not text");
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

bool is_utf8(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char c) { return c < 0x80; }) ||
         convert(bytes, "UTF-8", "UTF-16LE", nullptr);
}

std::string as_utf8(std::string bytes) {
  std::string text = from_unicode(std::move(bytes));
  if (!is_utf8(text)) text = converted(text, "WINDOWS-1252");
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

}  // namespace crowdsim
