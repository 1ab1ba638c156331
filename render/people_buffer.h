#pragma once
#include <optional>

#include "render/interop.h"

namespace crowdsim::render {

/// The crowd as a GL buffer of sprites. CUDA writes it in place where it can; otherwise it is copied through the host.
class PeopleBuffer {
 public:
  explicit PeopleBuffer(bool allow_interop) : allow_interop_(allow_interop) {}

  void update(Backend& backend);
  void update(const std::vector<Sprite>& sprites);

  /// Runs the current program, a kernel of shaders/sprite.glsl. What it writes can be read in any way afterwards.
  void run_for_each(const Program& kernel) const;
  /// These read back. The first looks near a pixel of the view that is bound.
  [[nodiscard]] std::optional<Sprite> pick(glm::vec2 pixel) const;
  [[nodiscard]] std::optional<Sprite> find(uint32_t id) const;

  [[nodiscard]] size_t capacity() const { return capacity_; }
  /// How people reach the buffer, with the reason if CUDA cannot share it.
  [[nodiscard]] const std::string& route() const { return route_; }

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
