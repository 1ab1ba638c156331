#pragma once
#include <cstdint>
#include <string>

namespace crowdsim {

/// Bytes that this process can still take: the least that the system, its control group and its limits allow.
uint64_t free_host_memory();

/// The largest crowd that fits the free host memory.
uint64_t people_that_fit_host();

/// Says how many would fit.
std::string no_room_for(uint64_t people, uint64_t fit, const char* memory);

/// Throws InputError, with the number that would fit, if `people` is more than `fit`.
void require_room(uint64_t people, uint64_t fit, const char* memory);

}  // namespace crowdsim
