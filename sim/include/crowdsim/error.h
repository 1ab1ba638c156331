#pragma once
#include <stdexcept>
#include <string>

namespace crowdsim {

/// A scenario, file or argument is wrong. The message names the place and the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const std::string& place, const std::string& cause)
      : std::runtime_error(place.empty() ? cause : place + ": " + cause) {}
};

/// The machine failed: memory, disk, GPU or display.
class MachineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace crowdsim
