#include "lang/move/coverage.h"

#include <algorithm>

#include "lang/move/unit_tests.h"

namespace assay::move {
namespace {

class Collector {
 public:
  Collector(const Program& program, const Visits& visits) : program_(program), visits_(visits) {}

  std::vector<FileCoverage> run() {
    std::vector<const Function*> compiled;
    for (const Module& module :
         program_.model().modules() | std::views::filter(&Module::is_in_root)) {
      for (const Function& function : module.functions) {
        if (!function.is_native && !function.is_inline) {
          compiled.push_back(&function);
        }
        if (!function.is_native && !is_for_tests(function) &&
            !is_within(function.body.source->file(), program_.root().folder / "tests")) {
          counted_[{function.body.source->file(), function.body.end}].function = &function;
        }
      }
    }
    // An inline function's lines are met in its callers, tests among them.
    for (const Function* function : compiled) {
      add(*program_.compiled(*function).code);
    }
    return by_file();
  }

 private:
  struct Counted {
    const Function* function = nullptr;
    std::map<int, bool> lines;
  };

  void add(const Code& code) {
    std::vector<bool> has_run(code.instructions.size());
    if (const auto found = visits_.find(&code); found != visits_.end()) {
      for (const Visit& visit : found->second) {
        for (std::size_t at = 0; at < has_run.size(); ++at) {
          has_run[at] = has_run[at] || visit.hits[at] != 0;
        }
      }
    }
    for (const Code::Mark& mark : code.marks) {
      const auto owner = counted_.lower_bound({mark.span.source->file(), mark.span.end});
      if (owner != counted_.end() && owner->second.function->body.source == mark.span.source &&
          owner->second.function->body.begin <= mark.span.begin) {
        // The return at a closing brace counts for the function's first line, which an empty one
        // has too.
        const Span start = mark.span.text() == "}" ? owner->second.function->name : mark.span;
        owner->second.lines[start.place().line] |= has_run[mark.instruction];
      }
    }
    for (const auto& lambda : code.lambdas) {
      add(*lambda);
    }
  }

  static void add_lines(const Expr& expr, std::map<int, bool>& lines) {
    if (expr.kind != Expr::Kind::Block && expr.kind != Expr::Kind::Spec &&
        expr.span.text() != "}") {
      lines[expr.span.place().line] = false;
    }
    for (const Expr* operand : expr.operands) {
      add_lines(*operand, lines);
    }
  }

  std::vector<FileCoverage> by_file() {
    std::vector<FileCoverage> files;
    for (auto& [where, counted] : counted_) {
      const Function& function = *counted.function;
      if (counted.lines.empty()) {
        add_lines(*program_.body(function).root, counted.lines);
      }
      if (files.empty() || files.back().file != where.first) {
        files.push_back({std::string(where.first)});
      }
      const bool has_run = std::ranges::count(counted.lines | std::views::values, true) > 0;
      counted.lines[function.name.place().line] = has_run;
      files.back().functions.push_back({full_name(function), function.name.place().line, has_run});
      for (const auto& [line, is_covered] : counted.lines) {
        files.back().lines[line] |= is_covered;
      }
    }
    return files;
  }

  const Program& program_;
  const Visits& visits_;
  /// By file and the end of the body.
  std::map<std::pair<std::string_view, std::uint32_t>, Counted> counted_;
};

}  // namespace

std::vector<FileCoverage> line_coverage(const Program& program, const Visits& visits) {
  return Collector(program, visits).run();
}

}  // namespace assay::move
