// The first release guessed at some forms of input that are now refused with a message. Its results folders and
// checkpoints are tied to their inputs by checksums, so those inputs cannot be saved again, and are migrated in memory.
// The forms are a closed set, and no new feature adds to them. input/first_release_keys.h holds the one that is TOML.
#pragma once
#include <string>
#include <string_view>

#include "crowdsim/scenario.h"

namespace crowdsim {

/// While such a scope lives, the readers on all threads also accept the first release's forms. Only a command that
/// opens stored results makes one. An input that is accepted without the scope reads the same within it.
class StoredInputScope {
 public:
  /// The scope has no effect if `is_stored` is false.
  explicit StoredInputScope(bool is_stored = true);
  StoredInputScope(const StoredInputScope&) = delete;
  StoredInputScope& operator=(const StoredInputScope&) = delete;
  ~StoredInputScope();

  static bool active();

 private:
  bool is_stored_;
};

/// Returns whether the first release ran a scenario with the default alarm, which it does not state.
bool implied_alarm_in_first_release(const Scenario& scenario);

/// Returns "UTF-16LE" or "UTF-16BE" if one of the first two bytes is zero, and null otherwise.
const char* unmarked_utf16_of(std::string_view bytes);

/// If the WKT has decimal commas, this turns them into points, and semicolons into commas. The length stays the same.
std::string with_decimal_points(std::string_view wkt);

}  // namespace crowdsim
