#pragma once
#include <optional>

#include "render/interop.h"

namespace crowdsim::render {

/// The crowd as a GL buffer of sprites. CUDA writes it in place where it can; otherwise it is copied through the host.
class PeopleBuffer {
 public:
  explicit PeopleBuffer(bool allow_interop) : allow_interop_(allow_interop) {}

  void update(Backend& backend);

  [[nodiscard]] const Buffer& buffer() const { return buffer_; }
  [[nodiscard]] size_t slots() const { return slots_; }
  [[nodiscard]] size_t bytes() const { return capacity_ * sizeof(Body); }
  /// How people reach the buffer, with the reason if CUDA cannot share it.
  [[nodiscard]] const std::string& route() const { return route_; }

 private:
  void allocate(const Backend& backend);

  bool allow_interop_;
  bool for_cuda_ = false;
  size_t capacity_ = 0;
  size_t slots_ = 0;
  std::string route_;
  Buffer buffer_;
  std::optional<Interop> interop_;
};

}  // namespace crowdsim::render
