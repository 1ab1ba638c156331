#include "engine/edit/undo_stack.h"

#include <algorithm>

namespace crowdsim::engine {

void UndoStack::push(const Document& document) {
  constexpr size_t kMostBytes = 64 << 20;
  constexpr size_t kAlwaysKept = 20;
  if (can_redo()) versions_.erase(versions_.begin() + static_cast<ptrdiff_t>(current_) + 1, versions_.end());
  if (versions_.size() > std::max(kMostBytes / (document.toml.text().size() + 1), kAlwaysKept))
    versions_.erase(versions_.begin());
  current_ = versions_.size();
  versions_.push_back(document);
}

bool UndoStack::undo() {
  if (!can_undo()) return false;
  --current_;
  return true;
}

bool UndoStack::redo() {
  if (!can_redo()) return false;
  ++current_;
  return true;
}

void UndoStack::move_to(const std::filesystem::path& file) {
  for (Document& version : versions_) version = version.moved_to(file);
}

}  // namespace crowdsim::engine
