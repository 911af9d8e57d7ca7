#include "tunnel/stored.h"

#include <nlohmann/json.hpp>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace assay::tunnel {
namespace {

constexpr int deepest = 64;

/// Keeps nothing, and so checks a document of any size.
class Checker : public nlohmann::json_sax<Json> {
 public:
  explicit Checker(const fs::path& file) : file_(file) {}

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool key(string_t&) override { return true; }
  bool start_object(std::size_t size) override { return start_array(size); }
  bool end_object() override { return end_array(); }
  bool start_array(std::size_t) override {
    if (++depth_ > deepest) {
      throw Error("{} nests past the limit of {} levels", file_.string(), deepest);
    }
    return true;
  }
  bool end_array() override { return --depth_ >= 0; }
  bool parse_error(std::size_t offset, const std::string&, const Json::exception& fault) override {
    fault_offset = offset;
    cause = cause_of(fault);
    return false;
  }

  std::size_t fault_offset = 0;
  std::string cause;

 private:
  const fs::path& file_;
  int depth_ = 0;
};

}  // namespace

std::string json_text(const fs::path& root, const std::function<void(report::JsonWriter&)>& write) {
  std::ostringstream out;
  report::JsonWriter json(out, {root, {}});
  write(json);
  out << '\n';
  return std::move(out).str();
}

void write_format(report::JsonWriter& json, std::string_view format) {
  json.field("format", format);
  json.field("version", stored_version);
}

bool has_format(const fs::path& file, std::string_view format) {
  return fs::is_regular_file(file) && contains(read_head(file, 200), fmt::format("\"{}\"", format));
}

long long whole(const Json& value) {
  return static_cast<long long>(value.get_ref<const Json::number_unsigned_t&>());
}

void require_known_version(const fs::path& file, long long version) {
  if (version != stored_version) {
    throw Error("{} has format version {}, and this assay reads version {}", file.string(), version,
                stored_version);
  }
}

std::string cause_of(const std::exception& fault) {
  std::string_view what = fault.what();
  what = what.substr(0, what.find("; last read"));
  const std::size_t dash = what.find(" - ");
  return std::string(dash != std::string_view::npos ? what.substr(dash + 3)
                                                    : what.substr(what.find("] ") + 2));
}

void require_json(const fs::path& file, std::string_view text) {
  if (Checker checker(file); !Json::sax_parse(text, &checker)) {
    const Place place =
        Source(file, std::string(text))
            .place(std::min(std::max<std::size_t>(checker.fault_offset, 1) - 1, text.size()));
    throw Error("{}:{}:{}: this is not JSON: {}", place.file, place.line, place.column,
                checker.cause);
  }
}

void read_stored(const fs::path& file, std::string_view what,
                 const std::function<void(const Json&)>& use) {
  const std::string text = read_file(file);
  require_json(file, text);
  try {
    use(Json::parse(text));
  } catch (const Json::exception& fault) {
    throw Error("{} is not {}: {}", file.string(), what, cause_of(fault));
  }
}

void write_within(const fs::path& project, const fs::path& file, std::string_view text) {
  if (!is_within(fs::weakly_canonical(file), project)) {
    throw Error("will not write {}: a link leads out of the project", file.string());
  }
  std::error_code reported_below;
  fs::create_directories(file.parent_path(), reported_below);
  replace_file(file, text);
}

}  // namespace assay::tunnel
