#include "render/interop.h"
#include "sim/cuda/cuda_backend.h"

namespace crowdsim::render {

Interop::Interop(const Buffer& /*buffer*/) { throw MachineError(why_no_gpu()); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the CUDA build needs the object
size_t Interop::write_sprites(Backend& /*backend*/) { throw MachineError(why_no_gpu()); }

}  // namespace crowdsim::render
