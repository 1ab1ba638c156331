#pragma once
#include <optional>

#include "render/interop.h"

namespace crowdsim::render {

/// Holds the people as an OpenGL buffer of sprites. CUDA writes it directly where it can, and otherwise the sprites are
/// copied through the host.
class PeopleBuffer {
 public:
  explicit PeopleBuffer(bool allow_interop) : allow_interop_(allow_interop) {}

  void update(Backend& backend);
  void update(const std::vector<Sprite>& sprites);

  /// Runs the current program, which must include shaders/sprite.glsl, with a thread for each slot. A full memory
  /// barrier follows.
  void run_for_each(const Program& kernel) const;
  /// These read back from the GPU. pick() finds the person nearest to a pixel of the view that is bound, and find() the
  /// one with an id.
  [[nodiscard]] std::optional<Sprite> pick(glm::vec2 pixel) const;
  [[nodiscard]] std::optional<Sprite> find(uint32_t id) const;

  [[nodiscard]] size_t capacity() const { return capacity_; }
  /// Says how people reach the buffer, with the reason if CUDA cannot write it directly.
  [[nodiscard]] const std::string& transfer_path() const { return route_; }

 private:
  void allocate(size_t capacity, bool for_cuda);
  [[nodiscard]] std::optional<Sprite> search(std::initializer_list<int> passes, glm::vec2 pixel) const;

  bool allow_interop_;
  bool for_cuda_ = false;
  size_t capacity_ = 1;
  size_t slots_ = 0;
  std::string route_;
  Buffer buffer_;
  std::optional<Interop> interop_;
  Program pick_{"pick"};
  Buffer found_;
};

}  // namespace crowdsim::render
