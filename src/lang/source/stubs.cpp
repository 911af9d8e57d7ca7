#include "lang/source/stubs.h"

#include <map>

#include "base/text.h"

namespace assay::source {
namespace {

std::string_view result_of(const Function& function) {
  return function.results.empty() || function.returns_bare ? ""
                                                           : std::string_view(function.results[0]);
}

std::string python_default(std::string_view type) {
  static const std::map<std::string, std::string_view> defaults{
      {"int", "0"},   {"float", "0.0"}, {"bool", "False"}, {"str", "''"},    {"bytes", "b''"},
      {"list", "[]"}, {"dict", "{}"},   {"tuple", "()"},   {"set", "{*()}"}, {"sequence", "[]"}};
  const auto found = defaults.find(lower_case(last_part(type.substr(0, type.find('[')))));
  return std::string(found == defaults.end() || contains(type, "|") ? "" : found->second);
}

std::string script_default(std::string_view type, bool is_async) {
  if (constexpr std::string_view promise = "Promise<"; type.starts_with(promise)) {
    const std::string inner =
        script_default(type.substr(promise.size(), type.size() - promise.size() - 1), true);
    return is_async ? inner : fmt::format("Promise.resolve({})", inner);
  }
  return type == "number"       ? "0"
         : type == "string"     ? "\"\""
         : type == "boolean"    ? "false"
         : type.ends_with("[]") ? "[] as any"
                                : "undefined as any";
}

std::string rust_default(std::string_view type) {
  if (type.empty()) {
    return {};
  }
  if (last_part(dotted(type.substr(0, type.find('<')))) == "Result") {
    return "Ok(Default::default())";
  }
  return "Default::default()";
}

std::string c_default(Language language, std::string_view type) {
  if (type.empty()) {
    return {};
  }
  if (type.ends_with('*') || sort_of_type(language, type) == Sort::Number) {
    return "0";
  }
  return language == Language::C ? fmt::format("({}){{0}}", type) : "{}";
}

/// What follows `return`.
std::string default_of(Language language, const Function& function) {
  const std::string_view type = result_of(function);
  switch (language) {
    case Language::Python:
      return python_default(type);
    case Language::Rust:
      return rust_default(type);
    case Language::Go:
      return function.results.empty()
                 ? ""
                 : fmt::format("*new({})", fmt::join(function.results, "), *new("));
    case Language::JavaScript:
      return {};
    case Language::TypeScript:
    case Language::Tsx:
      return function.returns_bare ? "" : script_default(type, function.is_async);
    default:
      return c_default(language, type);
  }
}

/// A statement that runs or does not, and that leaves no code unreachable in a compiler's eyes.
std::string guarded(Language language, bool runs, std::string_view statement) {
  if (language == Language::Rust || language == Language::Go) {
    return fmt::format("if {} {{ {}; }}{} ", runs, statement, language == Language::Go ? ";" : "");
  }
  return fmt::format(
      "if ({}) {{ {}; }} ",
      is_script(language) ? fmt::format("[{:d}][0]", runs) : fmt::format("{:d}", runs), statement);
}

std::string_view trap_of(Language language) {
  return language == Language::Rust ? "extern crate std as assay_std; assay_std::process::abort()"
         : language == Language::Go ? R"(go func() { panic("reached") }(); select {})"
         : is_script(language)      ? R"js(Function("process.kill(process.pid, 9)")())js"
                                    : "__builtin_trap()";
}

std::string python_opening(Stub stub, const Function& function, std::string_view file_text) {
  const std::string value = default_of(Language::Python, function);
  const std::string statement = stub == Stub::Trap      ? "__import__('os')._exit(97)"
                                : stub == Stub::Default ? "return " + value
                                                        : "pass";
  const std::size_t line = file_text.substr(0, function.entry).find_last_of("\r\n") + 1;
  const std::string_view indent = file_text.substr(line, function.entry - line);
  return trim(indent).empty() ? fmt::format("{}\n{}", statement, indent) : statement + "; ";
}

}  // namespace

std::string stubbed_body(Stub stub, Language language, const Function& function,
                         std::string_view file_text) {
  std::string body(file_text.substr(function.body_begin, function.body_end - function.body_begin));
  const std::size_t entry = function.entry - function.body_begin;
  if (language == Language::Python) {
    return body.insert(entry, python_opening(stub, function, file_text));
  }
  std::string opening = guarded(language, stub == Stub::Trap, trap_of(language));
  if (stub != Stub::Trap) {
    opening +=
        guarded(language, stub == Stub::Default, trim("return " + default_of(language, function)));
  }
  if (function.has_expression_body) {
    return fmt::format("{{ {}return {}; }}", opening, body);
  }
  // In C89, declarations must open a block.
  if (is_c_family(language)) {
    return fmt::format("{{ {}{} }}", opening, body);
  }
  return body.insert(entry,
                     (entry > 1 && !body.substr(0, entry).ends_with(';') ? "; " : " ") + opening);
}

bool is_already_default(Language language, const Function& function, std::string_view file_text) {
  const std::size_t begin = function.has_expression_body ? function.body_begin : function.entry;
  std::string_view text = file_text.substr(begin, function.body_end - begin);
  text.remove_suffix(
      language != Language::Python && !function.has_expression_body && text.ends_with('}') ? 1 : 0);
  std::vector<std::string_view> words = split(text, " \t\r\n;");
  std::erase(words, "return");
  const bool is_typed =
      language != Language::JavaScript && (!result_of(function).empty() || is_c_family(language));
  if (words.size() != 1) {
    return words.empty();
  }
  return is_among(words[0], {"pass", "...", "None", "undefined"}) ||
         (is_typed && is_among(words[0], {"0", "0.0", "false", "False", "\"\"", "''", "[]", "{}",
                                          "NULL", "nullptr", "nil", "Ok(())"}));
}

}  // namespace assay::source
