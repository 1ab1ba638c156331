#pragma once
#include <memory>
#include <string>

#include "render/gl.h"
#include "sim/backend/backend.h"

struct cudaGraphicsResource;

namespace crowdsim::render {

/// Lets CUDA write a GL buffer. It must be destroyed before the buffer's storage changes.
class Interop {
 public:
  /// Throws MachineError if the GL context is not on the simulation's GPU.
  explicit Interop(const Buffer& buffer);

  /// Maps, fills and unmaps, which orders the kernel between the GL calls before and after. Returns the slots written.
  size_t write_sprites(Backend& backend);

 private:
  std::shared_ptr<cudaGraphicsResource> resource_;
};

}  // namespace crowdsim::render
