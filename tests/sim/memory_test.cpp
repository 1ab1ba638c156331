#include <unistd.h>

#include <fstream>
#include <map>

#include "sim/core/free_memory.h"
#include "tests/support.h"

namespace crowdsim::test {
namespace {

/// Returns the free memory of a machine that has 102,400 bytes available, puts the process in `groups`, and has these
/// files in /sys/fs/cgroup.
uint64_t free_memory_with(const std::string& groups, const std::map<std::string, std::string>& files) {
  const auto root = std::filesystem::temp_directory_path() / ("crowdsim-memory-" + std::to_string(getpid()));
  const auto put = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  };
  put("proc/meminfo", "MemTotal: 200 kB\nMemAvailable: 100 kB");
  put("proc/self/cgroup", groups);
  for (const auto& [name, text] : files) put("sys/fs/cgroup/" + name, text);
  const uint64_t bytes = free_memory_under(root);
  std::filesystem::remove_all(root);
  return bytes;
}

}  // namespace

TEST_CASE("the free memory is the least that any control group above the process has left") {
  const std::string task = "0::/slurm/job:7/step/task";
  std::map<std::string, std::string> files{{"slurm/job:7/step/task/memory.max", "max"},
                                           {"slurm/job:8/memory.max", "10"}};
  CHECK(free_memory_with(task, files) == 102'400);
  files["slurm/job:7/step/memory.max"] = "8000";
  CHECK(free_memory_with(task, files) == 8000);
  files["slurm/job:7/memory.max"] = "9000";
  files["slurm/job:7/memory.stat"] = "anon 3000\nfile 5000\nshmem 500\nanon_thp 7";
  CHECK(free_memory_with(task, files) == 5500);
  files["slurm/job:7/step/task/memory.high"] = "4000";
  CHECK(free_memory_with(task, files) == 4000);
  files["slurm/job:7/step/task/memory.stat"] = "anon 4100";
  CHECK(free_memory_with(task, files) == 0);
}

TEST_CASE("the free memory heeds control groups of version 1") {
  CHECK(free_memory_with("5:cpu,cpuacct:/other\n4:memory:/slurm/job/step\n0::/",
                         {{"memory/memory.limit_in_bytes", "9223372036854771712"},
                          {"memory/other/memory.limit_in_bytes", "10"},
                          {"memory/slurm/job/memory.limit_in_bytes", "9000"},
                          {"memory/slurm/job/memory.stat", "rss 1\ntotal_rss 2000\ntotal_shmem 100"}}) == 6900);
}

TEST_CASE("the free memory heeds a container's limit, whose group is mounted as the top one") {
  CHECK(free_memory_with("0::/", {{"memory.max", "7000"}}) == 7000);
  CHECK(free_memory_with("4:memory:/docker/abc", {{"memory/memory.limit_in_bytes", "6000"}}) == 6000);
}

}  // namespace crowdsim::test
