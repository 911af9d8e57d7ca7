#include "lang/source/c/macros.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "lang/source/c/condition.h"
#include "lang/source/types.h"

namespace assay::source {
namespace {

using Tokens = std::vector<std::string>;
using Rest = std::span<const std::string>;

/// Macros can double their text at each level.
constexpr std::size_t most_tokens = 20'000;
constexpr int deepest = 100;

Tokens tokens_of(std::string_view text) {
  Tokens tokens;
  for (text = trim(text); !text.empty(); text = trim(text.substr(tokens.back().size()))) {
    std::size_t size = std::ranges::find_if_not(text, is_name_byte) - text.begin();
    if (text[0] == '"' || text[0] == '\'') {
      size = std::min(text.find(text[0], 1), text.size() - 1) + 1;
    } else if (is_among(text.substr(0, 2),
                        {"&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "##"})) {
      size = 2;
    }
    tokens.emplace_back(text.substr(0, std::max<std::size_t>(size, 1)));
  }
  return tokens;
}

/// Takes `(a, b)` from the front.
std::vector<Tokens> take_arguments(Rest& rest) {
  std::vector<Tokens> arguments(1);
  int open = 1;
  for (rest = rest.subspan(1); !rest.empty() && open > 0; rest = rest.subspan(1)) {
    open += int{rest[0] == "("} - int{rest[0] == ")"};
    if (open == 1 && rest[0] == ",") {
      arguments.emplace_back();
    } else if (open > 0) {
      arguments.back().push_back(rest[0]);
    }
  }
  return arguments;
}

std::string joined(Rest tokens) { return fmt::format("{}", fmt::join(tokens, "")); }

}  // namespace

class Macros::Expansion {
 public:
  Expansion(const Macros& macros, HasInclude has_include)
      : macros_(macros), has_include_(std::move(has_include)) {}

  Tokens of(Rest rest) {
    const Nesting nesting(depth_);
    Tokens out;
    while (!rest.empty() && ++spent_ < most_tokens && depth_ < deepest) {
      const std::string& token = rest[0];
      rest = rest.subspan(1);
      const bool has_arguments = !rest.empty() && rest[0] == "(";
      const auto macro = macros_.bodies_.find(token);
      if (token == "defined" && !rest.empty()) {
        const std::string name = has_arguments ? joined(take_arguments(rest)[0]) : rest[0];
        rest = rest.subspan(has_arguments ? 0 : 1);
        out.emplace_back(macros_.is_defined(name) ? "1" : "0");
      } else if (token == "__has_include" && has_arguments && has_include_) {
        out.emplace_back(has_include_(joined(take_arguments(rest)[0])) ? "1" : "0");
      } else if (macro == macros_.bodies_.end() || std::ranges::count(active_, token) > 0 ||
                 (macro->second.starts_with('(') && !has_arguments)) {
        out.push_back(token);
      } else {
        const Tokens body = macro->second.starts_with('(')
                                ? substitute(macro->second, take_arguments(rest))
                                : tokens_of(macro->second);
        active_.push_back(token);
        std::ranges::move(of(body), std::back_inserter(out));
        active_.pop_back();
      }
    }
    return out;
  }

 private:
  Tokens substitute(std::string_view definition, const std::vector<Tokens>& arguments) {
    const Tokens all = tokens_of(definition);
    Rest body = all;
    const std::vector<Tokens> parameters = take_arguments(body);
    Tokens out;
    for (std::size_t at = 0; at < body.size() && out.size() < most_tokens; ++at) {
      if (body[at] == "#" || body[at] == "##") {
        continue;
      }
      const std::string_view before = at > 0 ? std::string_view(body[at - 1]) : "";
      const bool is_pasted = before == "##" || (at + 1 < body.size() && body[at + 1] == "##");
      const std::size_t which =
          std::ranges::find(parameters, Tokens{body[at]}) - parameters.begin();
      Tokens piece{body[at]};
      if (which < std::min(parameters.size(), arguments.size())) {
        piece = before == "#" ? Tokens{'"' + joined(arguments[which]) + '"'}
                : is_pasted   ? arguments[which]
                              : of(arguments[which]);
      }
      const bool joins = before == "##" && !out.empty() && !piece.empty();
      if (joins) {
        out.back() += piece.front();
      }
      out.insert(out.end(), piece.begin() + (joins ? 1 : 0), piece.end());
    }
    return out;
  }

  const Macros& macros_;
  HasInclude has_include_;
  Tokens active_;
  std::size_t spent_ = 0;
  int depth_ = 0;
};

void Macros::define(std::string_view definition) {
  const auto* const end = std::ranges::find_if_not(definition, is_name_byte);
  bodies_[{definition.begin(), end}] = {end, definition.end()};
}

bool Macros::is_defined(std::string_view name) const {
  return bodies_.contains(name) || name == "__has_include";
}

bool Macros::holds(std::string_view condition, const HasInclude& has_include) const {
  return evaluate_condition(Expansion(*this, has_include).of(tokens_of(condition)));
}

std::string Macros::expanded(std::string_view text) const {
  return joined(Expansion(*this, {}).of(tokens_of(text)));
}

}  // namespace assay::source
