#include "port/compare/priors.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include "base/text.h"

namespace assay::port {
namespace {

using trace::Leaf;
using Kind = Column::Kind;

LeafName name_of(const Leaf& leaf) {
  const std::string_view path = leaf.path;
  const std::string_view bare =
      path.ends_with(']') && !path.ends_with("[last]") ? path.substr(0, path.rfind('[')) : path;
  const auto joined = [&](std::size_t end) {
    return fmt::to_string(fmt::join(words_of(bare.substr(bare.rfind('.', end) + 1)), ""));
  };
  const std::size_t dot = bare.rfind('.');
  const std::string longer = joined(dot == std::string_view::npos ? dot : dot - 1);
  // Everything has a length.
  return {bare.ends_with(".len") ? longer : joined(bare.size()), longer};
}

/// `p.pos` and `self.pos`; `s.save_n` and `s.save.n`; `p[..n]` and `p`.
bool are_namesakes(const LeafName& c, const LeafName& rust) {
  return rust.last != "result" && (c.last == rust.last || c.last == rust.longer);
}

bool is_payload(const Leaf& leaf) {
  static const RE2 payload(R"(result(\.Ok)?(\.Some)?(\.\d)?)");
  return RE2::FullMatch(leaf.path, payload);
}

}  // namespace

bool has_no_known_end(const Leaf& rust) {
  return rust.kind == Leaf::Kind::Text ||
         (rust.is_guessed &&
          (rust.is_behind_raw_pointer || contains(rust.path.substr(0, rust.path.find('[')), ".")));
}

Priors::Priors(const Survey& survey, const Pair& pair, std::span<const Row> rows, bool is_output)
    : c_(is_output ? survey.c[pair.c].outputs : survey.c[pair.c].inputs),
      rust_(is_output ? survey.rust[pair.rust].outputs : survey.rust[pair.rust].inputs),
      c_inputs_(survey.c[pair.c].inputs),
      rows_(rows),
      is_output_(is_output),
      pair_(pair),
      c_has_namesake_(c_.size()),
      rust_has_namesake_(rust_.size()) {
  const auto name = [](const Column& column) { return name_of(*column.leaf); };
  std::ranges::transform(c_, std::back_inserter(c_names_), name);
  std::ranges::transform(rust_, std::back_inserter(rust_names_), name);
  for (std::size_t c = 0; c < c_.size(); ++c) {
    for (std::size_t rust = 0; rust < rust_.size(); ++rust) {
      if (are_namesakes(c_names_[c], rust_names_[rust])) {
        c_has_namesake_[c] = rust_has_namesake_[rust] = true;
      }
    }
  }
}

std::optional<double> Priors::of(std::size_t c, std::size_t rust) const {
  const bool share_a_name = are_namesakes(c_names_[c], rust_names_[rust]);
  if (c_.size() > many_columns && !share_a_name &&
      (c_has_namesake_[c] || rust_has_namesake_[rust])) {
    return std::nullopt;
  }
  return (0.3 + 0.7 * pair_.confidence) * by_role(c_[c], rust_[rust], share_a_name);
}

double Priors::by_role(const Column& c, const Column& rust, bool share_a_name) const {
  // What corresponds on the way in corresponds on the way out.
  for (const Link& input : is_output_ ? std::span(pair_.inputs) : std::span<const Link>()) {
    if (input.c.leaf->slot == c.leaf->slot && input.rust.leaf->slot == rust.leaf->slot &&
        input.c.kind == c.kind && input.rust.kind == rust.kind) {
      return input.is_key ? 0.75 : std::max(input.prior, input.support / 2);
    }
  }
  if (has_no_known_end(*rust.leaf)) {
    return 0;
  }
  static const RE2 length(R"(.*\.(count|len|length|size|n|used))");
  const bool is_length =
      rust.kind == Kind::Integer && (rust.leaf->is_sequence() || rust.leaf->path.ends_with(".len"));
  if (is_output_ && is_length && rust.is_result() && rust.leaf->depth <= 1 && c.leaf->depth == 1 &&
      RE2::FullMatch(c.leaf->path, length) && is_ever_written(c)) {
    return 0.35;
  }
  return by_type(c, rust, share_a_name);
}

double Priors::by_type(const Column& c, const Column& rust, bool share_a_name) const {
  if (c.leaf->is_sequence() != rust.leaf->is_sequence() ||
      (c.leaf->is_sequence() && (c.leaf->size == 1) != (rust.leaf->size == 1))) {
    return 0;
  }
  if (c.leaf->is_sequence() && c.leaf->depth == 2 && rust.leaf->depth <= 2 &&
      c.leaf->path.starts_with(rust.leaf->path + '.')) {
    return 0.5;
  }
  if (c.leaf->path == "result" && c.is_result()) {
    const double as_payload = is_ever_telling(c) ? 0.7 : 0.4;
    return rust.leaf->path == "result" ? 0.75 : is_payload(*rust.leaf) ? as_payload : 0;
  }
  if (share_a_name) {
    const bool is_plain =
        c.leaf->depth == 0 && rust.leaf->depth == 0 && c.leaf->root == Leaf::Root::Argument;
    return is_plain ? 0.75 : c_.size() > many_columns ? 0.3 : 0.5;
  }
  const auto reals = [](std::span<const Column> columns) {
    return std::ranges::count(columns, Kind::Real, &Column::kind);
  };
  if (c.kind == Kind::Real && rust.kind == Kind::Real && reals(c_) == 1 && reals(rust_) == 1) {
    return 0.5;
  }
  return is_output_ ? as_output(c, rust) : 0;
}

double Priors::as_output(const Column& c, const Column& rust) const {
  const bool is_out_parameter = c.leaf->root == Leaf::Root::Argument &&
                                (c.leaf->is_sequence() || c.leaf->path.ends_with("[0]")) &&
                                is_ever_written(c);
  return is_out_parameter && (rust.leaf->path == "result" || is_payload(*rust.leaf))
             ? (is_ever_telling(c) ? 0.6 : 0.4)
             : 0;
}

bool Priors::is_ever_written(const Column& output) const {
  const auto input = std::ranges::find_if(c_inputs_, [&](const Column& other) {
    return other.leaf->slot == output.leaf->slot && other.kind == output.kind;
  });
  return input == c_inputs_.end() || std::ranges::any_of(rows_, [&](const Row& row) {
           return row.c->has_returned && input->in(row.c->inputs) != output.in(row.c->outputs);
         });
}

bool Priors::is_ever_telling(const Column& output) const {
  return std::ranges::any_of(
      rows_, [&](const Row& row) { return is_telling(output, output.in(row.c->outputs)); });
}

}  // namespace assay::port
