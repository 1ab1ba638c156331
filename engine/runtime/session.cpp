#include "engine/runtime/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "sim/api/internal.h"
#include "sim/core/memory.h"
#include "sim/cuda/cuda_backend.h"
#include "sim/input/scenario_file.h"
#include "sim/io/files.h"
#include "sim/plan/placement.h"
#include "sim/scenes/load_scenario.h"

namespace crowdsim::engine {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostUndoBytes = 64 << 20;

}  // namespace

Session::Session(const Setup& setup, size_t history_bytes) : history_bytes_(history_bytes) {
  start_opening(setup, true);
}

void Session::notify(std::string text, bool is_error) {
  if (is_error) fmt::print(stderr, "crowdsim: {}\n", text);
  notice = {std::move(text), is_error, is_error};
}

void Session::notify_on_error(const std::function<void()>& work) {
  if (std::string error = attempt(work); !error.empty()) notify(std::move(error), true);
}

void Session::poll(double patience) {
  if (loading_ && loading_->done(patience)) {
    ready() ? notify_on_error([&] { finish_loading(); }) : finish_loading();
    if (is_draft() && notice.is_error)
      notice.text += "\nThe scene runs on without the last edit. Mend that with another, or undo it.";
  }
  if (!ready()) return;
  if (std::string error = playback_->take_error(); !error.empty()) notify(std::move(error), true);
  while (!loading_ && !requests_.empty() && playback_->idle()) {
    const std::function<void()> request = std::move(requests_.front());
    requests_.pop_front();
    notify_on_error(request);
  }
}

void Session::settle() {
  for (poll(); !idle(); poll(10)) {
    if (ready()) playback_->advance(0, false);
  }
}

void Session::finish_loading() {
  const std::unique_ptr<Loading> done = std::move(loading_);
  const std::function<void(Loaded)> then = std::exchange(on_loaded_, {});
  Loaded loaded = done->take();
  const std::vector<std::string> warnings = world_of(loaded.show.simulation).warnings;
  if (notice.is_error) notice = {};
  then(std::move(loaded));
  constexpr size_t kMostShown = 8;
  if (!warnings.empty()) {
    notify(fmt::format("{}{}", fmt::join(std::span(warnings).first(std::min(warnings.size(), kMostShown)), "\n"),
                       warnings.size() > kMostShown ? "\n'crowdsim check' lists more." : ""));
  }
  requests_.emplace_front([this] { refresh_limits(); });
}

void Session::start_loading(std::function<Loaded()> work, std::function<void(Loaded)> then) {
  load_began_ = fs::file_time_type::clock::now();
  loading_ = std::make_unique<Loading>(std::move(work));
  on_loaded_ = std::move(then);
}

void Session::start_opening(const Setup& setup, bool another) {
  const auto work = [setup] { return load(setup); };
  start_loading(work, [this, setup, another](Loaded loaded) {
    switched_ += another ? 1 : 0;
    setup_ = setup;
    planned_for_ = world_of(loaded.show.simulation).people();
    versions_.clear();
    current_ = 0;
    drawn_on_ = false;
    if (loaded.document) saved_ = versions_.emplace_back(std::move(*loaded.document)).toml.text();
    running_ = versions_.empty() ? std::nullopt : std::optional(versions_.front());
    on_disk_ = std::move(loaded.on_disk);
    ++opened_;
    if (ready()) return playback_->replace(std::move(loaded.show), {});
    playback_ = std::make_unique<Playback>(std::move(loaded.show), setup.compute, history_bytes_);
  });
}

void Session::open(const std::string& file_or_name) {
  when_idle([this, file_or_name] { start_opening({file_or_name, {}, playback_->compute()}, true); });
}

void Session::refresh_limits() {
  // What was written while it loaded has not been read.
  file_times_ = file_times();
  const auto now = fs::file_time_type::clock::now();
  std::erase_if(file_times_, [&](fs::file_time_type time) { return time > load_began_ && time <= now; });
  most_people_ = people_that_fit_host();
  if (playback_->status().on_gpu) most_people_ = std::min(most_people_, people_that_fit_gpu());
  uint64_t room = 0;
  for (const CompiledCrowd& crowd : playback_->world().crowds)
    room += !crowd.area       ? crowd.count
            : crowd.is_source ? 10 * crowd.count + 100
                              : packing_bound(*crowd.area, crowd.attributes.largest_radius()) * 3 / 4;
  if (!regrows()) most_people_ = std::min(most_people_, std::max<uint64_t>(room, playback_->world().people()));
  list_items();
}

void Session::list_items() {
  items_.clear();
  if (document() != nullptr) items_ = document()->items();
}

void Session::build(const Document& document, bool carry, std::function<void()> then) {
  const auto work = [document, compute = playback_->compute()] {
    return Loaded{{Simulation(parse_scenario(document.toml.text(), document.file()), compute)}};
  };
  start_loading(work, [this, document, carry, then = std::move(then)](Loaded loaded) {
    playback_->replace(std::move(loaded.show),
                       carry && running_ ? document.origins_in(*running_) : std::vector<uint32_t>{});
    running_ = document;
    if (then) then();
  });
}

void Session::require_no_draft() const {
  if (is_draft()) throw InputError("The last edit does not load. Mend it or undo it first.");
}

void Session::push(const Document& document) {
  versions_.erase(versions_.begin() + static_cast<ptrdiff_t>(current_) + 1, versions_.end());
  if (versions_.size() > std::max<size_t>(kMostUndoBytes / (document.toml.text().size() + 1), 20))
    versions_.erase(versions_.begin());
  current_ = versions_.size();
  versions_.push_back(document);
}

void Session::on_this_scenario(std::function<void()> request) {
  when_idle([this, request = std::move(request), then = switched_] {
    if (switched_ != then) throw InputError("That was meant for the scenario before this one, so it was not done.");
    request();
  });
}

void Session::edit(Change change) {
  on_this_scenario([this, change = std::move(change)] {
    if (document() == nullptr)
      throw InputError(playback_->is_replay() ? "A replay cannot be edited."
                                              : "The benchmark's scene cannot be edited.");
    Document changed = *document();
    change(changed);
    if (changed.toml.text() == document()->toml.text()) return;
    items_ = changed.items();  // first, because a draft must at least have shapes that can be shown
    push(changed);
    drawn_on_ = true;
    build(changed, true);
  });
}

void Session::revisit(int by) {
  on_this_scenario([this, by] {
    if (by < 0 ? !can_undo() : !can_redo()) return;
    current_ += by;
    notice = {};
    if (is_draft()) build(*document(), true);
    list_items();
  });
}

bool Session::regrows() const { return grows_with_crowd(setup_.scenario) && !drawn_on_; }

void Session::set_population(uint64_t count, bool restart) {
  on_this_scenario([=, this] {
    if (regrows() && (restart || document() == nullptr || count > planned_for_ * 3 / 2 || count < planned_for_ / 20)) {
      Setup setup{setup_.scenario, setup_.overrides, playback_->compute()};
      setup.overrides.agents = count;
      std::erase_if(setup.overrides.settings, [](const auto& setting) { return setting.first.starts_with("model."); });
      for (const auto& [name, value] : playback_->status().model.parameters) setup.overrides.settings[name] = value;
      return start_opening(setup, false);
    }
    if (document() == nullptr) throw InputError("A replay cannot be edited.");
    require_no_draft();
    Document changed = *document();
    changed.scale(playback_->world(), count);
    build(changed, !restart, [this, changed] { push(changed); });
  });
}

void Session::keep_parameters() {
  on_this_scenario([this] {
    if (document() == nullptr) return;
    Document changed = *document();
    for (const auto& [name, value] : changed.toml.entries({"model"})) {
      if (name != "name" && !playback_->status().model.parameters.contains(name)) changed.toml.erase({"model"}, name);
    }
    for (const auto& [name, value] : playback_->status().model.parameters) {
      const toml::table* model = changed.toml.find({"model"});
      if (model == nullptr || (*model)[name].value<double>() != value)
        changed.toml.set({"model"}, name, fmt::to_string(value));
    }
    if (!is_draft()) running_ = changed;
    if (changed.toml.text() != document()->toml.text()) push(changed);
  });
}

bool Session::unsaved() const {
  return document() != nullptr && (drawn_on_ || on_disk_) && document()->toml.text() != saved_;
}

bool Session::owns_file() const {
  bool same = false;
  attempt([&] { same = on_disk_ && read_text(setup_.scenario) == on_disk_; });
  return same;
}

void Session::restart() {
  keep_parameters();  // the timeline may have taken them back
  on_this_scenario([this] { playback().reset(); });
}

void Session::save(const fs::path& file) {
  keep_parameters();
  on_this_scenario([this, file] {
    if (document() == nullptr) throw InputError("There is no scenario to save.");
    const std::string text = document()->moved_to(file).toml.text();
    const fs::path real = fs::weakly_canonical(fs::absolute(file));  // so that a link stays one
    std::error_code absent;
    const fs::perms permissions = fs::status(real, absent).permissions();
    require_writable(real);
    write_whole(real, text);
    if (!absent) fs::permissions(real, permissions, absent);
    for (Document& version : versions_) version = version.moved_to(file);
    if (running_) running_ = running_->moved_to(file);
    on_disk_ = saved_ = text;
    setup_ = {file.has_parent_path() || file.has_extension() ? file : "." / file, {}, setup_.compute};
    load_began_ = fs::file_time_type::clock::now();
    refresh_limits();
    notify("Saved " + file.string() + (is_draft() ? ", although it does not load as it is." : ""));
  });
}

std::vector<fs::file_time_type> Session::file_times() const {
  std::vector<fs::path> files = document() == nullptr ? std::vector<fs::path>{} : document()->other_files();
  if (on_disk_) files.emplace_back(setup_.scenario);
  std::vector<fs::file_time_type> times(files.size());
  std::error_code ignored;
  std::ranges::transform(files, times.begin(),
                         [&](const fs::path& file) { return fs::last_write_time(file, ignored); });
  return times;
}

void Session::watch_files() {
  if (!idle() || file_times() == file_times_) return;
  file_times_ = file_times();
  notify_on_error([this] {
    if (on_disk_ && read_text(setup_.scenario) != on_disk_) return reload();
    build(*document(), true, [this] { notify("Reloaded a file that the scenario names."); });
  });
}

void Session::reload() {
  const auto work = [setup = Setup{setup_.scenario, setup_.overrides, playback_->compute()}] { return load(setup); };
  start_loading(work, [this](Loaded loaded) {
    if (!loaded.document || !running_) throw InputError(setup_.scenario, "this is no longer a scenario file");
    playback_->replace(std::move(loaded.show), loaded.document->origins_in(*running_));
    notify(std::string("Reloaded the file, which was changed outside.") +
           (unsaved() ? " Undo brings back your edits." : ""));
    push(running_.emplace(*loaded.document));
    saved_ = document()->toml.text();
    on_disk_ = std::move(loaded.on_disk);
    ++reloaded_;
  });
}

}  // namespace crowdsim::engine
