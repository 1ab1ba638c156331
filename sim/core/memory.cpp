#include "sim/core/memory.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

#include "crowdsim/error.h"
#include "sim/core/text.h"

namespace crowdsim {
namespace {

/// This covers the CPU back end's arrays, the scenario's own list of people, and the copy of the state that a hash or
/// an output takes.
constexpr uint64_t kHostBytesPerPerson = 200;
/// The neighbour search uses 32-bit indices that span up to three times the number of people.
constexpr uint64_t kMostPeople = 500'000'000;

/// Reads the number after the word `label` in a file, or its first number if there is no label.
std::optional<uint64_t> number_in(const char* path, const std::string& label = "") {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) {
  }
  uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

}  // namespace

uint64_t free_host_memory() {
  const auto page = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  const auto kilobytes = number_in("/proc/meminfo", "MemAvailable:");
  uint64_t room = kilobytes ? *kilobytes * 1024 : static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * page;
  const auto cap = [&](uint64_t limit, uint64_t used) { room = std::min(room, limit - std::min(limit, used)); };
  if (const auto limit = number_in("/sys/fs/cgroup/memory.max")) {
    cap(*limit, number_in("/sys/fs/cgroup/memory.stat", "anon").value_or(0));
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    cap(limit.rlim_cur, number_in("/proc/self/statm").value_or(0) * page);
  }
  return room;
}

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
