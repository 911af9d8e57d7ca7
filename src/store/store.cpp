#include "store/store.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <map>
#include <system_error>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/fence.h"
#include "base/read_log.h"

namespace assay::store {
namespace {

constexpr int format_version = 1;
constexpr int patience_in_milliseconds = 10'000;
constexpr std::int64_t most_bytes = std::int64_t{2} << 30;
constexpr std::int64_t seconds_in_a_day = std::int64_t{24} * 60 * 60;

/// A commit costs many times what a small entry does, so those that come in a rush share one. Any
/// other is written at once, and outlasts a kill.
constexpr std::chrono::milliseconds rush_gap{1};
constexpr std::chrono::milliseconds longest_hold{50};
constexpr std::size_t largest_held = 4096;

std::int64_t today() { return std::time(nullptr) / seconds_in_a_day; }

}  // namespace

class Database {
 public:
  explicit Database(const fs::path& file)
      : connection_(open(file)),
        select_(*connection_, "SELECT value, seal, day_used FROM entries WHERE key = ?"),
        insert_(*connection_, "REPLACE INTO entries VALUES (?, ?, ?, ?)"),
        touch_(*connection_, "UPDATE entries SET day_used = ? WHERE key = ?") {}

  std::optional<std::string> get(const std::string& key) {
    if (const auto held = held_.find(key); held != held_.end()) {
      return held->second;
    }
    select_.bind(1, key);
    std::optional<std::string> value;
    bool stale = false;
    if (select_.executeStep()) {
      value = select_.getColumn(0).getString();
      stale = select_.getColumn(2).getInt64() != today();
      // SQLite does not notice a changed byte inside a value.
      if (select_.getColumn(1).getString() != digest_parts({key, *value})) {
        value.reset();
      }
    }
    select_.reset();
    if (stale) {
      touch_.bind(1, today());
      touch_.bind(2, key);
      run(touch_);
    }
    return value;
  }

  void put(const std::string& key, std::string_view value) {
    const auto now = std::chrono::steady_clock::now();
    if (now - std::exchange(last_put_, now) > rush_gap || value.size() > largest_held) {
      held_.erase(key);
      insert(key, value);
      return;
    }
    held_[key] = value;
    if (!flusher_.joinable()) {
      flusher_ = std::jthread([this](const std::stop_token& stop) { flush_until(stop); });
    }
    if (held_.size() == 1) {
      filled_.notify_one();
    }
  }

  void flush() {
    if (held_.empty()) {
      return;
    }
    SQLite::Transaction transaction(*connection_);
    for (const auto& [key, value] : held_) {
      insert(key, value);
    }
    transaction.commit();
    held_.clear();
  }

  /// Held for each use, against the thread that flushes.
  std::mutex& mutex() { return mutex_; }

  void record(std::span<const Sample> samples) {
    create_history();
    SQLite::Transaction transaction(*connection_);
    SQLite::Statement insert(
        *connection_,
        "INSERT INTO history_1 SELECT ?1, ?2, coalesce(max(number), 0) + 1, "
        "?3, ?4, ?5, ?6, ?7 FROM history_1 WHERE language = ?1 AND prover = ?2");
    SQLite::Statement trim(
        *connection_,
        "DELETE FROM history_1 WHERE language = ?1 AND prover = ?2 AND number <= "
        "(SELECT max(number) FROM history_1 WHERE language = ?1 AND prover = ?2)"
        " - ?3");
    for (const Sample& one : samples) {
      SQLite::bind(insert, one.language, one.prover, one.version, one.outcome, one.trust,
                   one.seconds, one.memory);
      run(insert);
      SQLite::bind(trim, one.language, one.prover, most_samples);
      run(trim);
    }
    transaction.commit();
  }

  std::vector<Sample> history(const std::string& language) {
    create_history();
    SQLite::Statement rows(*connection_,
                           "SELECT language, prover, version, outcome, trust, seconds, memory FROM "
                           "history_1 WHERE ? IN ('', language) ORDER BY language, prover, number");
    rows.bind(1, language);
    std::vector<Sample> samples;
    while (rows.executeStep()) {
      samples.push_back({rows.getColumn(0).getString(), rows.getColumn(1).getString(),
                         rows.getColumn(2).getString(), rows.getColumn(3).getString(),
                         rows.getColumn(4).getInt(), rows.getColumn(5).getDouble(),
                         rows.getColumn(6).getInt64()});
    }
    return samples;
  }

  /// Past the size limit, the half that has gone unused for longest is dropped.
  void prune() {
    constexpr const char* size =
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    if (grown_ && connection_->execAndGet(size).getInt64() > most_bytes) {
      connection_->exec(
          "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries "
          "ORDER BY day_used, rowid LIMIT (SELECT count(*) / 2 FROM entries))");
    }
  }

 private:
  void flush_until(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    try {
      while (filled_.wait(lock, stop, [&] { return !held_.empty(); }) && !stop.stop_requested()) {
        filled_.wait_for(lock, stop, longest_hold, [] { return false; });
        flush();
      }
    } catch (const SQLite::Exception&) {
      return;  // The store's own next flush meets the same trouble, and reports it.
    }
  }

  void insert(const std::string& key, std::string_view value) {
    insert_.bind(1, key);
    insert_.bind(2, today());
    insert_.bind(3, digest_parts({key, value}));
    insert_.bindNoCopy(4, value.empty() ? "" : value.data(), static_cast<int>(value.size()));
    run(insert_);
    grown_ = true;
  }

  /// Its version is in its name, so that it can change without voiding the cache.
  void create_history() {
    connection_->exec(
        "CREATE TABLE IF NOT EXISTS history_1 (language TEXT, prover TEXT, number INTEGER, "
        "version TEXT, outcome TEXT, trust INTEGER, seconds REAL, memory INTEGER, "
        "PRIMARY KEY (language, prover, number)) WITHOUT ROWID");
  }

  static void run(SQLite::Statement& statement) {
    statement.exec();
    statement.reset();
  }

  static std::unique_ptr<SQLite::Database> open(const fs::path& file) {
    auto connection = std::make_unique<SQLite::Database>(
        file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, patience_in_milliseconds);
    // A power cut can then lose or damage entries, which only costs time.
    connection->exec("PRAGMA synchronous = OFF");
    const int version = connection->execAndGet("PRAGMA user_version").getInt();
    if (version > format_version) {
      throw Error("a newer assay wrote it");
    }
    if (version == 0) {
      create_tables(*connection);
    }
    return connection;
  }

  static void create_tables(SQLite::Database& connection) {
    // SQLite does not wait for a lock when it changes the journal mode.
    constexpr int attempts = 100;
    for (int attempt = 0;
         attempt < attempts && connection.tryExec("PRAGMA journal_mode = WAL") == SQLITE_BUSY;
         ++attempt) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    connection.exec(
        fmt::format("BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS entries "
                    "(key TEXT PRIMARY KEY, day_used INTEGER, seal TEXT, value BLOB); "
                    "PRAGMA user_version = {}; COMMIT",
                    format_version));
  }

  std::unique_ptr<SQLite::Database> connection_;
  SQLite::Statement select_;
  SQLite::Statement insert_;
  SQLite::Statement touch_;
  std::map<std::string, std::string> held_;
  std::chrono::steady_clock::time_point last_put_;
  bool grown_ = false;
  std::mutex mutex_;
  std::condition_variable_any filled_;
  std::jthread flusher_;
};

std::optional<fs::path> cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

Store::Store(const std::optional<fs::path>& folder) {
  if (folder) {
    file_ = *folder / "cache.sqlite";
  } else {
    trouble_ = "neither XDG_CACHE_HOME nor HOME is set";
  }
}

Store::~Store() {
  if (database_) {
    with_database([](Database& database) {
      database.flush();
      database.prune();
    });
  }
}

template <typename Use>
void Store::with_database(const Use& use) {
  const std::scoped_lock lock(mutex_);
  if (!trouble_.empty()) {
    return;
  }
  try {
    if (!database_) {
      if (fs::create_directories(file_.parent_path())) {
        fs::permissions(file_.parent_path(), fs::perms::owner_all);
      }
      database_ = std::make_unique<Database>(file_);
    }
    const std::scoped_lock own(database_->mutex());
    use(*database_);
  } catch (const std::exception& error) {
    trouble_ = fmt::format("{}: {}", file_.string(), error.what());
    database_.reset();
    const auto* fault = dynamic_cast<const SQLite::Exception*>(&error);
    // The statements are fixed, so a plain error in one means that the schema is damaged.
    constexpr std::array damage{SQLITE_CORRUPT, SQLITE_NOTADB, SQLITE_ERROR};
    if (fault != nullptr && std::ranges::count(damage, fault->getErrorCode()) > 0) {
      for (const char* suffix : {"", "-wal", "-shm"}) {
        std::error_code absent;
        fs::remove(file_.string() + suffix, absent);
      }
      trouble_ += "; the next run starts a new one";
    }
  }
}

std::optional<std::string> Store::get(std::string_view key) {
  std::optional<std::string> value;
  with_database([&](Database& database) { value = database.get(std::string(key)); });
  return value;
}

void Store::put(std::string_view key, std::string_view value) {
  with_database([&](Database& database) { database.put(std::string(key), value); });
}

void Store::record(std::span<const Sample> samples) {
  if (!samples.empty()) {
    with_database([&](Database& database) {
      database.flush();
      database.record(samples);
    });
  }
}

std::vector<Sample> Store::history(std::string_view language) {
  std::vector<Sample> samples;
  with_database([&](Database& database) { samples = database.history(std::string(language)); });
  return samples;
}

Digest Store::fingerprint(const fs::path& file) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = fingerprints_.find(file.native()); known != fingerprints_.end()) {
      return known->second;
    }
  }
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return "absent";
  }
  // A stored digest needs no reading, which is where the fence would be met.
  require_within_fence(file);
  ReadLog::note(file);
  const std::string key = fmt::format("file {} {} {} {}.{} {}.{}", status.st_dev, status.st_ino,
                                      status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                      status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  std::optional<Digest> digest = get(key);
  if (!digest) {
    // A file written within this tick of the clock could change again and keep its times.
    const bool settled = std::time(nullptr) - status.st_ctim.tv_sec > 1;
    digest = digest_file(file);
    if (settled) {
      put(key, *digest);
    }
  }
  const std::scoped_lock lock(mutex_);
  return fingerprints_.emplace(file.native(), *digest).first->second;
}

void Store::forget_fingerprints() {
  const std::scoped_lock lock(mutex_);
  fingerprints_.clear();
}

std::string Store::trouble() {
  std::unique_lock lock(mutex_);
  if (database_) {
    lock.unlock();
    with_database([](Database& database) { database.flush(); });
    lock.lock();
  }
  return trouble_;
}

}  // namespace assay::store
