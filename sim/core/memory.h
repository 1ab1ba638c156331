#pragma once
#include <cstdint>
#include <string>

namespace crowdsim {

/// Returns the bytes that this process can still take: the least that the system, its control group and its resource
/// limits allow.
uint64_t free_host_memory();

/// Returns the largest number of people that fits the free host memory.
uint64_t people_that_fit_host();

/// Returns the message that `people` do not fit the named memory, with the number that would.
std::string no_room_for(uint64_t people, uint64_t fit, const char* memory);

/// Throws InputError, with the number that would fit, if `people` is more than `fit`.
void require_room(uint64_t people, uint64_t fit, const char* memory);

}  // namespace crowdsim
