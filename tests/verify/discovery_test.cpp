#include "verify/discovery.h"

#include <gtest/gtest.h>

#include <string_view>
#include <utility>
#include <vector>

namespace assay::verify {
namespace {

TEST(GuessLanguage, LooksPastCommentsAndImports) {
  const std::vector<std::pair<std::string_view, std::string_view>> texts{
      {"(* a (* nested *) comment *)\nLemma a : True.", "coq"},
      {"(* comment *)\nmodule M\n  use int.Int", "why3"},
      {"goal g : true", "why3"},
      {"import Std\ntheorem a : True := trivial", "lean"},
      {"/-! Title -/\n-- comment\ntheorem a : True := trivial", "lean"},
      {"module\n\npublic import Std", "lean"},
      {"{-# OPTIONS --safe #-}\nmodule A.B where", "agda"},
      {"-- comment\nopen import Data.Nat", "agda"},
      {"/* comment */ fof(a, axiom, p).", "tptp"},
      {"cnf(a, axiom, p).\n", "tptp"},
      {"c comment\np cnf 1 1\n", "dimacs"},
      {"; comment\n(assert false)", "smt"},
      {"(* comment *)", "none"},
      {"-- comment\nhello there", "none"},
  };
  for (const auto& [text, expected] : texts) {
    const Language* language = guess_language(text);
    EXPECT_EQ(language != nullptr ? language->name : "none", expected) << text;
  }
}

}  // namespace
}  // namespace assay::verify
