// The C library's iconv converts the encodings of text files. Only a byte order mark tells an encoding, and all other
// text is UTF-8.
#pragma once
#include <string>
#include <string_view>

namespace crowdsim {

/// Converts text that begins with a byte order mark to UTF-8, and drops the mark. Other bytes stay as they are, for a
/// format that declares its own code page. It throws InputError if the bytes are not text.
std::string from_unicode(std::string bytes);

bool is_utf8(std::string_view bytes);

/// Does the same as from_unicode(), and turns a lone CR into a line feed. It throws InputError, which names the line,
/// if the result is not UTF-8.
std::string as_utf8(std::string bytes);

}  // namespace crowdsim
