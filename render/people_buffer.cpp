#include "render/people_buffer.h"

namespace crowdsim::render {

void PeopleBuffer::allocate(const Backend& backend) {
  interop_.reset();
  capacity_ = backend.capacity() + 1;  // an empty buffer cannot be mapped
  for_cuda_ = backend.is_cuda();
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(bytes()), nullptr, GL_STREAM_DRAW);
  check_gl("making room for the crowd");
  route_ = "host copy";
  if (!for_cuda_) return;
  if (!allow_interop_) {
    route_ += " (interop is switched off)";
    return;
  }
  try {
    interop_.emplace(buffer_);
    route_ = "CUDA-GL interop";
  } catch (const MachineError& error) {
    route_ += std::string(" (") + error.what() + ")";
  }
}

void PeopleBuffer::update(Backend& backend) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  if (backend.capacity() + 1 != capacity_ || backend.is_cuda() != for_cuda_) allocate(backend);
  if (interop_) {
    slots_ = interop_->write_sprites(backend);
    return;
  }
  void* sprites = glMapBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(bytes()),
                                   GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
  check_gl("copying the crowd");
  slots_ = backend.write_sprites(static_cast<Body*>(sprites), false);
  if (glUnmapBuffer(GL_ARRAY_BUFFER) == GL_FALSE) slots_ = 0;  // the display changed mode: skip this frame's people
}

}  // namespace crowdsim::render
