#pragma once
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace crowdsim {

/// An arena allocator for the memory of a CPU or a GPU: all its blocks are freed together. The `view(memory)` functions
/// take one to put the world's arrays where a kernel can read them.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  virtual ~Arena() = default;

  /// Allocates `count` elements and sets every byte of them to `fill`. Returns null if `count` is 0.
  template <class T>
  T* allocate(size_t count, int fill = 0) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    if (count == 0) return nullptr;
    bytes_ += count * sizeof(T);
    return static_cast<T*>(reserve(count * sizeof(T), fill));
  }

  /// Copies `elements` into a new block that has room for `spare` more.
  template <class T>
  T* copy(const std::vector<T>& elements, size_t spare = 0) {
    T* block = allocate<T>(elements.size() + spare);
    transfer(block, elements.data(), elements.size());
    return block;
  }

  /// Makes `elements` readable on the device, and returns null if there are none. An arena on the host makes no copy,
  /// so the elements must stay where they are.
  template <class T>
  const T* operator()(const std::vector<T>& elements) {
    if (!on_host() || elements.empty()) return copy(elements);
    bytes_ += elements.size() * sizeof(T);
    return elements.data();
  }
  /// Works like operator(), but for elements that may be written. Call transfer() to bring either side up to date.
  template <class T>
  T* borrow(std::vector<T>& elements) {
    return const_cast<T*>((*this)(elements));
  }

  /// Copies a block back to the host.
  template <class T>
  [[nodiscard]] std::vector<T> fetch(const T* block, size_t count) const {
    std::vector<T> elements(count);
    transfer(elements.data(), block, count);
    return elements;
  }

  /// Copies in any direction between host and device. It runs after all work that has been started, and waits until the
  /// copy is done.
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
