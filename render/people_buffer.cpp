#include "render/people_buffer.h"

#include <bit>

namespace crowdsim::render {

void PeopleBuffer::allocate(size_t capacity, bool for_cuda) {
  interop_.reset();
  capacity_ = capacity;
  slots_ = 0;
  for_cuda_ = for_cuda;
  reserve(buffer_, capacity * sizeof(Sprite));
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
  const size_t wanted = backend.capacity() + 2;  // An empty buffer cannot be mapped.
  if (wanted != capacity_ || backend.is_cuda() != for_cuda_) allocate(wanted, backend.is_cuda());
  if (interop_) {
    slots_ = interop_->write_sprites(backend);
    return;
  }
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  void* sprites = glMapBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(capacity_ * sizeof(Sprite)),
                                   GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
  check_gl("copying the crowd");
  slots_ = backend.write_sprites(static_cast<Sprite*>(sprites), false);
  // Unmapping fails if the display has changed mode. This frame then shows no people.
  if (glUnmapBuffer(GL_ARRAY_BUFFER) == GL_FALSE) slots_ = 0;
}

void PeopleBuffer::update(const std::vector<Sprite>& sprites) {
  if (sprites.size() >= capacity_ || for_cuda_ || route_.empty()) allocate(std::bit_ceil(sprites.size() + 2), false);
  slots_ = sprites.size();
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
  glBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(slots_ * sizeof(Sprite)), sprites.data());
}

void PeopleBuffer::run_for_each(const Program& kernel) const {
  // Every driver allows a storage block and a dispatch of this many sprites.
  constexpr size_t kAtOnce = 1 << 23;
  for (size_t first = 0; first < slots_; first += kAtOnce) {
    const size_t count = std::min(kAtOnce, slots_ - first);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 3, buffer_.id(), static_cast<GLintptr>(first * sizeof(Sprite)),
                      static_cast<GLsizeiptr>(count * sizeof(Sprite)));
    kernel.set("sprite_count", static_cast<int>(count));
    glDispatchCompute(static_cast<GLuint>((count + 255) / 256), 1, 1);
  }
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

std::optional<Sprite> PeopleBuffer::search(std::initializer_list<int> passes, glm::vec2 pixel) const {
  fill(found_, std::vector<uint32_t>{0, 0, 0, 0, UINT32_MAX, 0, 0, 0});
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 5, found_.id());
  pick_.use();
  pick_.set("pixel", pixel);
  for (const int wanted : passes) {
    pick_.set("wanted", wanted);
    run_for_each(pick_);
  }
  const Sprite sprite = read_back<Sprite>(found_, 1).front();
  return sprite.who == 0 ? std::nullopt : std::optional(sprite);
}

std::optional<Sprite> PeopleBuffer::pick(glm::vec2 pixel) const { return search({-1, -2}, pixel); }
std::optional<Sprite> PeopleBuffer::find(uint32_t id) const { return search({static_cast<int>(id)}, {}); }

}  // namespace crowdsim::render
