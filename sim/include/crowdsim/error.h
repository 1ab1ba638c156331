/// @file
/// These are the two exceptions that the library throws.
#pragma once
#include <stdexcept>
#include <string>

#include "crowdsim/visibility.h"

namespace crowdsim {

/// A scenario, file or argument is wrong. The message names where, and the cause.
class CROWDSIM_API InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  /// The message is "where: cause", or the cause alone if `where` is empty.
  InputError(const std::string& where, const std::string& cause)
      : std::runtime_error(where.empty() ? cause : where + ": " + cause) {}
};

/// The machine failed: its memory, disk, GPU or display.
class CROWDSIM_API MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace crowdsim
