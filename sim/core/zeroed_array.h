#pragma once
#include <cstdlib>
#include <memory>
#include <new>

namespace crowdsim {

/// This array starts as zero bytes. A page of a large one takes no memory until it is written.
template <class T>
class ZeroedArray {
 public:
  // NOLINTNEXTLINE(*-no-malloc): only calloc() leaves fresh pages untouched
  explicit ZeroedArray(size_t count) : elements_(static_cast<T*>(std::calloc(count, sizeof(T)))) {
    if (count > 0 && !elements_) throw std::bad_alloc();
  }

  [[nodiscard]] T* data() const { return elements_.get(); }
  T& operator[](size_t i) const { return data()[i]; }

 private:
  struct Free {
    void operator()(T* block) const { std::free(block); }  // NOLINT(*-no-malloc)
  };
  std::unique_ptr<T, Free> elements_;
};

}  // namespace crowdsim
