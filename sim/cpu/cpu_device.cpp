#include "sim/cpu/cpu_device.h"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <fstream>

#include "sim/cpu/cpu_backend.h"
#include "sim/cpu/think_batch.h"
#include "sim/cpu/walk_batch.h"

namespace crowdsim {
namespace {

SimdPath best_path([[maybe_unused]] Compute::Simd simd) {
#ifdef __x86_64__
  const int64_t supported = hwy::SupportedTargets();
  if (simd == Compute::Simd::kAuto && (supported & HWY_AVX3) != 0)
    return {"AVX-512", walk_avx512, think_avx512, &sweeps_avx512};
  if (simd != Compute::Simd::kOff && (supported & HWY_AVX2) != 0) return {"AVX2", walk_avx2, think_avx2, &sweeps_avx2};
#endif
  return {"scalar", walk_scalar, think_scalar, &sweeps_scalar};
}

int thread_count(const Compute& compute) {
  const int cores = tbb::info::default_concurrency();
  const auto allowed =
      static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  return std::min(compute.threads > 0 ? compute.threads : cores, allowed);
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (const size_t colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos) {
      return line.substr(colon + 2);
    }
  }
  return "CPU";
}

}  // namespace

CpuDevice::CpuDevice(const Compute& compute)
    : path_(best_path(compute.simd)), threads_(thread_count(compute)), arena_(threads_) {}

void* CpuDevice::reserve(size_t bytes, int fill) {
  std::byte* block = blocks_.emplace_back(bytes).data();
  return fill == 0 ? block : memset(block, fill, bytes);
}

void CpuDevice::move(void* to, const void* from, size_t bytes) const { memcpy(to, from, bytes); }

void CpuDevice::count_people(const CongestionView& congestion, const CrowdView& crowd) {
  const auto for_all = [](uint32_t count, const auto& work) {
    tbb::parallel_for(tbb::blocked_range<uint32_t>(0, count, 1 << 13), [&](const auto& range) {
      for (uint32_t i = range.begin(); i < range.end(); ++i) work(i);
    });
  };
  run([&] {
    for_all(*crowd.slots, [&](uint32_t slot) { congestion.add(crowd.bodies[slot], crowd.minds[slot]); });
    for_all(congestion.count, [&](uint32_t corner) { congestion.smooth(corner); });
  });
}

void CpuDevice::stamp(uint32_t* array, const uint32_t* indices, uint32_t count, uint32_t value) {
  for (uint32_t i = 0; i < count; ++i) array[indices[i]] = value;
}

std::unique_ptr<Device> make_cpu_device(const Compute& compute) { return std::make_unique<CpuDevice>(compute); }

std::string describe_cpu(const Compute& compute) {
  static const std::string name = cpu_name();
  const int threads = thread_count(compute);
  return fmt::format("{}, {}, {} thread{}", name, best_path(compute.simd).name, threads, threads == 1 ? "" : "s");
}

}  // namespace crowdsim
