#pragma once
#include "crowdsim/scenario.h"

namespace crowdsim {

/// A kind of person.
struct Profile {
  std::string name;
  Distribution speed;
  Distribution radius;
};

/// The first is "adults".
const std::vector<Profile>& profiles();

}  // namespace crowdsim
