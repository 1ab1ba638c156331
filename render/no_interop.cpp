#include "render/interop.h"
#include "sim/cuda/cuda_backend.h"

namespace crowdsim::render {

Interop::Interop(const Buffer& /*buffer*/) { throw MachineError(why_no_gpu()); }

size_t Interop::write_sprites(Backend& /*backend*/) { throw MachineError(why_no_gpu()); }

}  // namespace crowdsim::render
