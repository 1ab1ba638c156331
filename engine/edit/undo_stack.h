#pragma once
#include "engine/edit/document.h"

namespace crowdsim::engine {

/// Holds the versions of a document for undo and redo. Each version is a whole copy of the text.
class UndoStack {
 public:
  /// Returns the current version, or null if the stack is empty.
  [[nodiscard]] const Document* current() const { return versions_.empty() ? nullptr : &versions_[current_]; }
  [[nodiscard]] bool can_undo() const { return current_ > 0; }
  [[nodiscard]] bool can_redo() const { return current_ + 1 < versions_.size(); }

  /// Makes `document` the current version, and drops those that could have been redone. The oldest version goes too
  /// once there are more than twenty and they take about 64 MiB.
  void push(const Document& document);
  /// These return false, and do nothing, if there is no version in that direction.
  bool undo();
  bool redo();
  /// Rewrites the relative paths of every version for a scenario that now lies in `file`.
  void move_to(const std::filesystem::path& file);

 private:
  std::vector<Document> versions_;
  size_t current_ = 0;
};

}  // namespace crowdsim::engine
