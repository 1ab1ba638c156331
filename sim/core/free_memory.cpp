#include "sim/core/free_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

namespace crowdsim {
namespace {

/// Reads the number after the word `label` in a file, or its first number if there is no label.
std::optional<uint64_t> number_in(const std::filesystem::path& path, const std::string& label = "") {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) {
  }
  uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

uint64_t left_of(uint64_t limit, uint64_t used) { return limit - std::min(limit, used); }

uint64_t physical_memory() { return static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)); }

/// Returns the bytes that one control group has left. Its page cache counts as free, since the kernel reclaims that.
uint64_t room_in_cgroup(const std::filesystem::path& folder, bool version_2) {
  const auto limit_in = [&](const char* name) { return number_in(folder / name).value_or(UINT64_MAX); };
  // Above memory.high, a process is slowed almost to a halt.
  const uint64_t limit =
      version_2 ? std::min(limit_in("memory.max"), limit_in("memory.high")) : limit_in("memory.limit_in_bytes");
  if (limit >= physical_memory()) return UINT64_MAX;
  const auto used = [&](const char* label) { return number_in(folder / "memory.stat", label).value_or(0); };
  return left_of(limit, version_2 ? used("anon") + used("shmem") : used("total_rss") + used("total_shmem"));
}

/// Returns the least room in the control groups of this process and in all those above them. Slurm, for one, limits the
/// job and puts the process several groups below it.
uint64_t room_in_cgroups(const std::filesystem::path& root) {
  uint64_t room = UINT64_MAX;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    const bool version_2 = controllers.empty();
    if (!version_2 && ("," + controllers + ",").find(",memory,") == std::string::npos) continue;
    // A container may have its own group mounted here, and then none of the folders on the path.
    std::filesystem::path folder = root / (version_2 ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    room = std::min(room, room_in_cgroup(folder, version_2));
    for (const std::filesystem::path& name : std::filesystem::path(path).relative_path())
      room = std::min(room, room_in_cgroup(folder /= name, version_2));
  }
  return room;
}

}  // namespace

uint64_t free_memory_under(const std::filesystem::path& root) {
  const auto kilobytes = number_in(root / "proc/meminfo", "MemAvailable:");
  uint64_t room = std::min(kilobytes ? *kilobytes * 1024 : physical_memory(), room_in_cgroups(root));
  for (const auto& [resource, label] : {std::pair{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      room = std::min(room, left_of(limit.rlim_cur, number_in(root / "proc/self/status", label).value_or(0) * 1024));
  }
  return room;
}

}  // namespace crowdsim
