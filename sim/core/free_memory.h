#pragma once
#include <cstdint>
#include <filesystem>

namespace crowdsim {

/// Returns free_host_memory() as the folders `proc` and `sys` in `root` give it.
uint64_t free_memory_under(const std::filesystem::path& root);

}  // namespace crowdsim
