#include "verify/agda/code.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"

namespace assay::verify::agda {
namespace {

/// Each reader is shown every line in turn, and says whether it is code.
class FencedReader {
 public:
  /// `foreign` opens a block in another language, which `end` also closes.
  FencedReader(const RE2& begin, const RE2& end, const RE2* foreign = nullptr)
      : begin_(begin), end_(end), foreign_(foreign) {}

  bool operator()(std::string_view line) {
    if (in_block_) {
      in_block_ = !RE2::FullMatch(line, end_);
      return in_block_ && is_agda_;
    }
    is_agda_ = RE2::FullMatch(line, begin_);
    in_block_ = is_agda_ || (foreign_ != nullptr && RE2::FullMatch(line, *foreign_));
    return false;
  }

 private:
  const RE2& begin_;
  const RE2& end_;
  const RE2* foreign_;
  bool in_block_ = false;
  bool is_agda_ = false;
};

/// In reStructuredText, code is the indented block after a line that ends in `::`.
class IndentedReader {
 public:
  bool operator()(std::string_view line) {
    static const RE2 opener(R"(.*::\s*)");
    static const RE2 directive(R"(\s*\.\.(\s.*)?)");
    if (trim(line).empty()) {
      return false;
    }
    if (expects_code_) {
      indent_ = line.substr(0, line.find_first_not_of(" \t"));
      expects_code_ = false;
    }
    if (!indent_.empty() && line.starts_with(indent_)) {
      return true;
    }
    indent_ = {};
    expects_code_ = RE2::FullMatch(line, opener) && !RE2::FullMatch(line, directive);
    return false;
  }

 private:
  bool expects_code_ = false;
  std::string_view indent_;
};

template <typename Reader>
std::string blank_prose(std::string_view text, Reader is_code) {
  std::string code;
  for (const std::string_view line : split_lines(text)) {
    if (is_code(line)) {
      code += line;
    } else {
      code.append(static_cast<std::size_t>(std::ranges::count_if(line, starts_character)), ' ');
    }
    code += '\n';
  }
  return code;
}

std::string without_prose(const std::string& text, std::string_view extension) {
  if (extension == ".lagda" || extension == ".lagda.tex") {
    static const RE2 begin(R"(([^\\%]|\\.)*\\begin\{code\}.*)");
    static const RE2 end(R"([ \t]*\\end\{code\}.*)");
    return blank_prose(text, FencedReader(begin, end));
  }
  if (extension == ".lagda.md" || extension == ".lagda.typ") {
    static const RE2 begin(R"(.*```(agda)?[[:space:]]*)");
    static const RE2 end(R"([[:space:]]*```[[:space:]]*)");
    static const RE2 foreign(R"([[:space:]]*```[a-zA-Z0-9-]*[[:space:]]*)");
    return blank_prose(text, FencedReader(begin, end, &foreign));
  }
  if (extension == ".lagda.org") {
    static const RE2 begin(R"((?i).*#\+begin_src agda2([[:space:]].*)?)");
    static const RE2 end(R"((?i)[[:space:]]*#\+end_src.*)");
    return blank_prose(text, FencedReader(begin, end));
  }
  return extension == ".lagda.rst" ? blank_prose(text, IndentedReader()) : text;
}

}  // namespace

std::string_view extension_of(const fs::path& file) {
  const std::string name = lower_case(file.filename().string());
  for (const std::string_view extension : extensions) {
    if (name.ends_with(extension)) {
      return extension;
    }
  }
  return extensions.front();
}

std::string stem_of(const fs::path& file) {
  const std::string name = file.filename().string();
  const std::string_view extension = extension_of(file);
  return lower_case(name).ends_with(extension) ? name.substr(0, name.size() - extension.size())
                                               : file.stem().string();
}

std::string extract_code(std::string_view text, std::string_view extension) {
  static const RE2 line_end(R"(\r\n|[\r\f\x{85}\x{2028}\x{2029}])");
  static const RE2 unusual_space(R"([\v\x{A0}\x{1680}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}])");
  std::string code(without_byte_order_mark(text));
  RE2::GlobalReplace(&code, line_end, "\n");
  code = without_prose(code, extension);
  RE2::GlobalReplace(&code, unusual_space, " ");
  return code;
}

}  // namespace assay::verify::agda
