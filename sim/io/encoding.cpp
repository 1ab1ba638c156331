#include "sim/io/encoding.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "crowdsim/error.h"
#include "sim/core/first_release.h"

namespace crowdsim {
namespace {

using namespace std::string_view_literals;

/// The longer marks come first, since one of them begins like a shorter one.
constexpr std::array kByteOrderMarks{std::pair{"\xFF\xFE\0\0"sv, "UTF-32LE"}, std::pair{"\0\0\xFE\xFF"sv, "UTF-32BE"},
                                     std::pair{"\xFF\xFE"sv, "UTF-16LE"}, std::pair{"\xFE\xFF"sv, "UTF-16BE"}};

/// Text is checked by converting it to this, since iconv lets UTF-8 hold numbers beyond Unicode's last.
constexpr const char* kStrict = "UTF-16LE";

/// Converts as far as the bytes are valid, and returns whether that is to their end. It calls take(piece) with the
/// result.
template <class Take>
bool convert(std::string_view bytes, const char* from, const char* to, const Take& take) {
  iconv_t opened = iconv_open(to, from);
  if (reinterpret_cast<intptr_t>(opened) == -1) throw MachineError(fmt::format("iconv cannot read {}", from));
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  char* in = const_cast<char*>(bytes.data());
  std::string piece(size_t{1} << 16, 0);
  for (size_t left = bytes.size(); left > 0;) {
    char* out = piece.data();
    size_t room = piece.size();
    const bool invalid = iconv(opened, &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG;
    take(std::string_view(piece.data(), out));
    if (invalid) return false;
  }
  return true;
}

/// Returns the text in UTF-8. It throws InputError at the first bytes that are not valid in the encoding.
std::string converted(std::string_view bytes, const char* encoding) {
  std::string units;
  const bool valid = convert(bytes, encoding, kStrict, [&](std::string_view piece) { units += piece; });
  std::string text;
  convert(units, kStrict, "UTF-8", [&](std::string_view piece) { text += piece; });
  if (valid) return text;
  const auto line = 1 + std::ranges::count(text, text.find('\n') == std::string::npos ? '\r' : '\n');
  throw InputError(
      fmt::format("line {} is not {}; save the file as UTF-8, which spreadsheets call \"CSV UTF-8\"", line, encoding));
}

}  // namespace

std::string from_unicode(std::string bytes) {
  const auto* mark =
      std::ranges::find_if(kByteOrderMarks, [&](const auto& one) { return bytes.starts_with(one.first); });
  const char* encoding = mark != kByteOrderMarks.end() ? mark->second : nullptr;
  if (encoding == nullptr && StoredInputScope::active()) encoding = unmarked_utf16_of(bytes);
  if (encoding != nullptr) bytes = converted(bytes, encoding);
  if (bytes.find('\0') != std::string::npos)
    throw InputError("it is not text, or it is UTF-16 or UTF-32 without a byte order mark; save the file as UTF-8");
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

bool is_utf8(std::string_view bytes) {
  return convert(bytes, "UTF-8", kStrict, [](std::string_view /*piece*/) {});
}

std::string as_utf8(std::string bytes) {
  std::string text = from_unicode(std::move(bytes));
  // Converting from UTF-8 finds the line to complain of.
  if (!is_utf8(text)) text = converted(text, StoredInputScope::active() ? "WINDOWS-1252" : "UTF-8");
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

}  // namespace crowdsim
