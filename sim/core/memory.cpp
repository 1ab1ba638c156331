#include "sim/core/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "crowdsim/error.h"
#include "sim/core/free_memory.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

/// This covers the CPU back end's arrays, the scenario's own list of people, and the copy of the state that a hash or
/// an output takes.
constexpr uint64_t kHostBytesPerPerson = 200;
/// The neighbour search uses 32-bit indices that span up to three times the number of people.
constexpr uint64_t kMostPeople = 500'000'000;

}  // namespace

uint64_t free_host_memory() { return free_memory_under("/"); }

uint64_t people_that_fit_host() { return std::min(free_host_memory() / kHostBytesPerPerson, kMostPeople); }

void require_room(uint64_t people, uint64_t fit, const char* memory) {
  if (people > fit) throw InputError(no_room_for(people, fit, memory));
}

std::string no_room_for(uint64_t people, uint64_t fit, const char* memory) {
  // The number is rounded down to two digits, so that it still fits when the free memory has changed a little.
  uint64_t digit = 1;
  while (fit / digit >= 100) digit *= 10;
  return fmt::format("{} do not fit the {}; {} would", count_of_people(people), memory,
                     with_commas(fit / digit * digit));
}

}  // namespace crowdsim
