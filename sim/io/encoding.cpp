#include "sim/io/encoding.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>

#include "crowdsim/error.h"
#include "sim/core/first_release.h"
#include "sim/core/limits.h"

namespace crowdsim {
namespace {

static_assert(std::max(kLargestListFile, kLargestPlanFile) <= INT32_MAX, "ICU counts bytes in 32 bits");

/// Returns the text in UTF-8. It throws InputError at the first bytes that are not valid in the encoding.
std::string converted(std::string_view bytes, const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status) != 0) throw MachineError(fmt::format("ICU cannot read {}: {}", encoding, u_errorName(status)));
  std::u16string units(bytes.size(), 0);
  units.resize(ucnv_toUChars(converter.getAlias(), units.data(), static_cast<int32_t>(units.size()), bytes.data(),
                             static_cast<int32_t>(bytes.size()), &status));
  std::string text;
  icu::UnicodeString(/*isTerminated=*/0, units.data(), static_cast<int32_t>(units.size())).toUTF8String(text);
  if (U_SUCCESS(status) != 0) return text;
  const auto line = 1 + std::ranges::count(text, text.find('\n') == std::string::npos ? '\r' : '\n');
  throw InputError(
      fmt::format("line {} is not {}; save the file as UTF-8, which spreadsheets call \"CSV UTF-8\"", line, encoding));
}

}  // namespace

std::string from_unicode(std::string bytes) {
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding =
      ucnv_detectUnicodeSignature(bytes.data(), static_cast<int32_t>(bytes.size()), nullptr, &status);
  if (encoding == nullptr && StoredInputScope::active()) encoding = unmarked_utf16_of(bytes);
  if (encoding != nullptr && encoding != std::string_view("UTF-8")) bytes = converted(bytes, encoding);
  if (bytes.find('\0') != std::string::npos)
    throw InputError("it is not text, or it is UTF-16 or UTF-32 without a byte order mark; save the file as UTF-8");
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<int32_t>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string as_utf8(std::string bytes) {
  std::string text = from_unicode(std::move(bytes));
  // Converting from UTF-8 finds the line to complain of.
  if (!is_utf8(text)) text = converted(text, StoredInputScope::active() ? "windows-1252" : "UTF-8");
  for (size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

}  // namespace crowdsim
