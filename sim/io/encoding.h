#pragma once
#include <string>
#include <string_view>

namespace crowdsim {

/// UTF-16 and UTF-32 become UTF-8, and a byte-order mark goes. Other bytes stay. Throws InputError for what is no text.
std::string from_unicode(std::string bytes);

bool is_utf8(std::string_view bytes);

/// The same as from_unicode(), but other text than UTF-8 is read as Windows-1252, and a lone CR ends a line.
std::string as_utf8(std::string bytes);

}  // namespace crowdsim
