#pragma once
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace crowdsim {

/// The memory of a CPU or a GPU, freed all together. It is the `place` that puts the world's arrays within a kernel's
/// reach.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  virtual ~Arena() = default;

  /// Every byte is set to `fill`.
  template <class T>
  T* allocate(size_t count, int fill = 0) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    if (count == 0) return nullptr;
    bytes_ += count * sizeof(T);
    return static_cast<T*>(reserve(count * sizeof(T), fill));
  }

  /// With room for `spare` more.
  template <class T>
  T* copy(const std::vector<T>& elements, size_t spare = 0) {
    T* block = allocate<T>(elements.size() + spare);
    transfer(block, elements.data(), elements.size());
    return block;
  }

  /// A copy only if need be, so `elements` must stay where they are. Null if there are none.
  template <class T>
  const T* operator()(const std::vector<T>& elements) {
    if (!on_host() || elements.empty()) return copy(elements);
    bytes_ += elements.size() * sizeof(T);
    return elements.data();
  }
  /// The same for elements that may be written. transfer() brings either side up to date.
  template <class T>
  T* borrow(std::vector<T>& elements) {
    return const_cast<T*>((*this)(elements));
  }

  template <class T>
  [[nodiscard]] std::vector<T> fetch(const T* block, size_t count) const {
    std::vector<T> elements(count);
    transfer(elements.data(), block, count);
    return elements;
  }

  /// In any direction, after all work that has been started; waits.
  template <class T>
  void transfer(T* to, const T* from, size_t count) const {
    if (count > 0 && to != from) move(to, from, count * sizeof(T));
  }

  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  [[nodiscard]] virtual bool on_host() const = 0;
  virtual void* reserve(size_t bytes, int fill) = 0;
  virtual void move(void* to, const void* from, size_t bytes) const = 0;

  size_t bytes_ = 0;
};

}  // namespace crowdsim
