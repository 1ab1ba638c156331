#pragma once
#include <memory>
#include <string>

#include "render/gl.h"
#include "sim/backend/backend.h"

struct cudaGraphicsResource;

namespace crowdsim::render {

/// Lets CUDA write an OpenGL buffer directly. It must be destroyed before the buffer is allocated anew.
class Interop {
 public:
  /// Throws MachineError if the OpenGL context is not on the simulation's GPU.
  explicit Interop(const Buffer& buffer);

  /// Maps, fills and unmaps the buffer, which orders the kernel between the OpenGL calls before and after it. Returns
  /// the number of slots written.
  size_t write_sprites(Backend& backend);

 private:
  std::shared_ptr<cudaGraphicsResource> resource_;
};

}  // namespace crowdsim::render
