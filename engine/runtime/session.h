#pragma once
#include "engine/runtime/loading.h"

namespace crowdsim::engine {

/// What the window has open: a scenario's text with its earlier versions, and the run of it. Requests are done in turn,
/// and worlds are built in the background. A request that fails leaves the run as it was. An edit that does not load
/// stays in the text as a draft, since the next may mend it: a wall first, and then its door.
class Session {
 public:
  using Change = std::function<void(Document&)>;
  struct Notice {
    std::string text;
    bool is_error = false;
    bool stays = false;  ///< Until it is closed.
    Stopwatch age{};
  };

  Session(const Setup& setup, size_t history_bytes);

  /// Gets on with the requests, for so many ms at most. Throws if the first scenario fails to load.
  void poll(double patience = 0);
  /// Until every request is done.
  void settle();
  /// Reloads what has changed on disk.
  void watch_files();

  void open(const std::string& file_or_name);
  /// The run goes on in the changed world. While `change` is called, the simulation may be read.
  void edit(Change change);
  void undo() { revisit(-1); }
  void redo() { revisit(1); }
  /// A built-in scene that is not edited starts anew on a plan that fits, if its own does not or if `restart` is set.
  void set_population(uint64_t count, bool restart = false);
  /// Writes the model's present parameters into the scenario.
  void keep_parameters();
  /// From step 0, with the present parameters.
  void restart();
  void save(const std::filesystem::path& file);
  void when_idle(std::function<void()> request) { requests_.push_back(std::move(request)); }
  void notify(std::string text, bool is_error = false);
  /// Runs `work`, and tells what it throws.
  void notify_on_error(const std::function<void()>& work);

  /// Once the first scenario is loaded.
  [[nodiscard]] bool ready() const { return playback_ != nullptr; }
  [[nodiscard]] bool idle() const { return ready() && !loading_ && requests_.empty() && playback_->idle(); }
  /// Whether a change of the document may be still to come.
  [[nodiscard]] bool editing() const { return !requests_.empty(); }
  [[nodiscard]] Playback& playback() const { return *playback_; }
  /// Null if nothing is.
  [[nodiscard]] Loading* loading() const { return loading_.get(); }
  /// Whether the run is of an earlier version than document().
  [[nodiscard]] bool is_draft() const { return running_ && running_->toml.text() != document()->toml.text(); }
  /// Throws InputError if it is.
  void require_no_draft() const;
  /// Null if it cannot be edited.
  [[nodiscard]] const Document* document() const { return versions_.empty() ? nullptr : &versions_[current_]; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] const std::string& name() const { return setup_.scenario; }
  /// Changes whenever another scenario is opened.
  [[nodiscard]] int opened() const { return opened_; }
  /// Changes whenever the file is read again, which may renumber the items.
  [[nodiscard]] int reloaded() const { return reloaded_; }
  [[nodiscard]] bool can_undo() const { return current_ > 0; }
  [[nodiscard]] bool can_redo() const { return current_ + 1 < versions_.size(); }
  [[nodiscard]] bool unsaved() const;
  /// Whether it has a file, and saving there would overwrite nothing that it has not read.
  [[nodiscard]] bool owns_file() const;
  /// For the slider.
  [[nodiscard]] uint64_t most_people() const { return most_people_; }

  Notice notice;

 private:
  /// `then` follows in poll(), if the load succeeds.
  void start_loading(std::function<Loaded()> work, std::function<void(Loaded)> then);
  void start_opening(const Setup& setup, bool another);
  /// Runs that version.
  void build(const Document& document, bool carry, std::function<void()> then = {});
  void finish_loading();
  /// A request that is dropped if another scenario is opened first.
  void on_this_scenario(std::function<void()> request);
  void reload();
  void revisit(int by);
  void push(const Document& document);
  void refresh_limits();
  void list_items();
  [[nodiscard]] bool regrows() const;
  [[nodiscard]] std::vector<std::filesystem::file_time_type> file_times() const;

  Setup setup_;
  size_t history_bytes_;
  std::unique_ptr<Playback> playback_;
  std::vector<Document> versions_;
  size_t current_ = 0;
  std::optional<Document> running_;
  std::vector<Item> items_;
  std::string saved_;
  std::optional<std::string> on_disk_;
  std::vector<std::filesystem::file_time_type> file_times_;
  bool drawn_on_ = false;     ///< Whether more than the sliders has changed it.
  uint64_t planned_for_ = 0;  ///< People.
  uint64_t most_people_ = 0;
  int opened_ = 0;
  int switched_ = 0;  ///< The same without the plans that grew to fit.
  int reloaded_ = 0;
  std::filesystem::file_time_type load_began_;
  std::deque<std::function<void()>> requests_;
  std::function<void(Loaded)> on_loaded_;
  std::unique_ptr<Loading> loading_;
};

}  // namespace crowdsim::engine
