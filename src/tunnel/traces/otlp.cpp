#include "tunnel/traces/otlp.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "tunnel/stored.h"

namespace assay::tunnel {
namespace {

constexpr std::size_t deepest = 64;

/// An input iterator that counts lines. All copies share their place.
struct Bytes {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  char operator*() const { return static_cast<char>(file->sgetc()); }
  Bytes& operator++() {
    *line += file->sbumpc() == '\n' && *line < INT32_MAX ? 1 : 0;
    return *this;
  }
  /// Only the end is ever compared with.
  bool operator==(const Bytes&) const { return file->sgetc() == std::char_traits<char>::eof(); }

  std::streambuf* file;
  int* line;
};

class Events : public nlohmann::json_sax<Json> {
 public:
  using Take = std::function<void(const OtlpSpan&, const Attributes&)>;

  Events(const fs::path& file, const int& line, const Take& take)
      : file_(file), line_(line), take_(take) {}

  bool null() override { return true; }
  bool binary(binary_t&) override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t value) override { return number(value); }
  bool number_unsigned(number_unsigned_t value) override { return number(value); }
  bool number_float(number_float_t value, const string_t&) override { return number(value); }

  bool string(string_t& text) override {
    if (holder() == Within::Attribute && key_ == "key") {
      attribute_key_ = text;
    } else if (holder() == Within::Value && key_ == "stringvalue") {
      attribute_.text = text;
    } else if (holder() == Within::Span && key_ == "name") {
      span_.name = text;
    } else if (holder() == Within::Span && key_.ends_with("id")) {
      (key_ == "traceid" ? span_.trace : key_ == "spanid" ? span_.id : span_.parent) = text;
    } else if (takes_number()) {
      // 64-bit integers come as strings.
      char* end = nullptr;
      const long double value = std::strtold(text.c_str(), &end);
      return text.empty() || *end != 0
                 ? fail(fmt::format("expected a number, not `{}`", shorten(text, 40)))
                 : number(value);
    }
    return true;
  }

  /// Some exporters keep the protocol's own spelling, with underscores.
  bool key(string_t& name) override {
    key_ = lower_case(name);
    std::erase(key_, '_');
    return true;
  }

  bool start_array(std::size_t) override { return open(role_of_child(), true); }
  bool end_array() override {
    open_.pop_back();
    return true;
  }

  bool start_object(std::size_t) override {
    open(role_of_child(), false);
    if (holder() == Within::Span) {
      span_ = {.line = line_};
    } else if (holder() == Within::Attribute) {
      attribute_ = {};
    } else if (holder() == Within::Batch) {
      resource_ = {};
      has_resource_ = false;
    }
    return true;
  }

  bool end_object() override {
    const Within closed = holder();
    open_.pop_back();
    if (closed == Within::Attribute) {
      const bool is_of_span = std::ranges::count(open_, Within::Span, &Open::role) > 0;
      (is_of_span ? span_.attributes : resource_)[attribute_key_] = std::move(attribute_);
    } else if (closed == Within::Span) {
      waiting_.push_back(std::move(span_));
    }
    // A resource may follow its spans.
    has_resource_ |= closed == Within::Resource || closed == Within::Batch;
    if (has_resource_) {
      std::ranges::for_each(waiting_, [&](const OtlpSpan& span) { take_(span, resource_); });
      waiting_.clear();
    }
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& fault) override {
    return fail("this is not JSON: " + cause_of(fault));
  }

 private:
  enum class Within : std::uint8_t { Top, Batch, Resource, Scope, Span, Attribute, Value, Other };

  struct Open {
    /// For an array, that of its items.
    Within role;
    bool is_array;
  };

  Within holder() const { return open_.empty() ? Within::Top : open_.back().role; }

  Within role_of_child() const {
    if (open_.empty() || open_.back().is_array) {
      return holder();
    }
    switch (holder()) {
      case Within::Top:
        return key_ == "resourcespans" ? Within::Batch : Within::Top;
      case Within::Batch:
        return key_ == "resource" ? Within::Resource : Within::Scope;
      case Within::Scope:
        return key_ == "spans" ? Within::Span : Within::Other;
      case Within::Resource:
      case Within::Span:
        return key_ == "attributes" ? Within::Attribute : Within::Other;
      case Within::Attribute:
      case Within::Value:
        return key_ == "kvlistvalue" ? Within::Other : Within::Value;
      default:
        return Within::Other;
    }
  }

  bool open(Within role, bool is_array) {
    open_.push_back({role, is_array});
    return open_.size() <= deepest ||
           fail(fmt::format("it nests past the limit of {} levels", deepest));
  }

  bool takes_number() const {
    return holder() == Within::Span
               ? key_.ends_with("timeunixnano")
               : holder() == Within::Value && (key_ == "intvalue" || key_ == "doublevalue");
  }

  bool number(long double value) {
    if (takes_number() && holder() == Within::Span) {
      (key_.starts_with("start") ? span_.start : span_.end) = value;
    } else if (takes_number()) {
      attribute_.numbers.push_back(static_cast<double>(value));
    }
    return true;
  }

  bool fail(std::string_view cause) const {
    throw Error("{}:{}: {}", file_.string(), line_, cause);
  }

  const fs::path& file_;
  const int& line_;
  const Take& take_;
  std::vector<Open> open_;
  std::string key_;
  OtlpSpan span_;
  std::vector<OtlpSpan> waiting_;
  Attributes resource_;
  bool has_resource_ = false;
  std::string attribute_key_;
  Attribute attribute_;
};

}  // namespace

void read_otlp(const fs::path& file,
               const std::function<void(const OtlpSpan&, const Attributes&)>& take) {
  std::filebuf stream;
  if (stream.open(file, std::ios::in | std::ios::binary) == nullptr) {
    throw Error("cannot read {}: {}", file.string(), system_error_text());
  }
  int line = 1;
  Bytes bytes{&stream, &line};
  Events events(file, line, take);
  while (bytes != Bytes{}) {
    if (std::isspace(static_cast<unsigned char>(*bytes)) != 0) {
      ++bytes;
    } else {
      Json::sax_parse(bytes, Bytes{}, &events, Json::input_format_t::json, false);
    }
  }
}

}  // namespace assay::tunnel
