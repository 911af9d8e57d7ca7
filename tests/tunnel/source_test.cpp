// Graphs from source, language by language.
#include "tunnel/support.h"

namespace assay::test {
namespace {

TEST(TunnelPython, ImportsFollowItsMachinery) {
  const Tunnel work(
      {{"src/shop/__init__.py", "from .cart import Cart\n"},
       {"src/shop/json.py", ""},
       {"src/shop/cart.py",
        "import json, os.path\nfrom typing import TYPE_CHECKING\nfrom . import tax\n"
        "if TYPE_CHECKING:\n    from .pay.card import Card\nelse:\n    import shop.json\n"
        "def f():\n    from shop.pay import card\n    import shop.gone\n"},
       {"src/shop/tax.py",
        "\xEF\xBB\xBFimport importlib\r\nimportlib.import_module('shop.pay')\r\n"},
       {"src/shop/pay/__init__.py", ""},
       {"src/shop/pay/card.py", "from ..cart import *\n"},
       {"tests/test_cart.py", "from shop import Cart\nimport helper\n"},
       {"tests/helper.py", ""}});
  EXPECT_THAT(
      work.edges(),
      UnorderedElementsAre(
          "src/shop/__init__.py -> src/shop/cart.py", "src/shop/cart.py -> src/shop/tax.py",
          "src/shop/cart.py -> src/shop/pay/card.py type-only",
          "src/shop/cart.py -> src/shop/pay/card.py lazy", "src/shop/cart.py -> src/shop/json.py",
          "src/shop/tax.py -> src/shop/pay/__init__.py", "src/shop/pay/card.py -> src/shop/cart.py",
          "tests/test_cart.py -> src/shop/__init__.py", "tests/test_cart.py -> tests/helper.py"));
  const Reply reply = work.json({"static"});
  EXPECT_THAT(rules_of(reply), UnorderedElementsAre("loose-cycle", "unresolved-import"));
  EXPECT_EQ(reply.json.at("coverage").at("unresolved_imports").at(0).at("line"), 10);
  EXPECT_THAT(rules_of(work.json({"static", "--all-imports"})), Contains("cycle"));
  EXPECT_THAT(work.edges("package"), Contains("src/shop/pay -> src/shop"));
  work.write("src/shop/pay/__init__.py", "import shop.pay.card\n");
  EXPECT_EQ(work.json({"static", "src/shop/pay"}).json.at("graph").at("edges"), 1);
}

TEST(TunnelPython, CallsCrossFilesAndNamesakesStayApart) {
  const Tunnel work(
      {{"lib/__init__.py", "from .book import Book, save\n"},
       {"lib/book.py",
        "class Base:\n  def log(self): pass\nclass Book(Base):\n  def __init__(self): self.log()\n"
        "  def post(self): save()\ndef save(): pass\n"},
       {"app.py",
        "import lib\nfrom lib import save as keep\ndef save(): keep()\n"
        "class App:\n  def __init__(self): self.book = lib.Book()\n"
        "  def go(self, other):\n    self.book.post()\n    other.post()\n    save()\n"}});
  EXPECT_THAT(work.edges("function"),
              UnorderedElementsAre("app.py::save -> lib/book.py::save",
                                   "app.py::App.__init__ -> lib/book.py::Book.__init__",
                                   "app.py::App.go -> lib/book.py::Book.post",
                                   "app.py::App.go -> app.py::save",
                                   "lib/book.py::Book.__init__ -> lib/book.py::Base.log",
                                   "lib/book.py::Book.post -> lib/book.py::save"));
  EXPECT_EQ(work.json({"static"}).json.at("coverage").at("unresolved_calls"), 1);
}

TEST(TunnelTypes, OnlyKnownTypesCanClash) {
  const auto reply_to = [](const std::string& callee, const std::string& caller) {
    return Tunnel({{"a.py", callee + ": pass\n"}, {"b.py", "from a import f\n" + caller + "\n"}})
        .json({"static", "--level", "function"});
  };
  EXPECT_EQ(reply_to("def f(x)", "def g(y): f(y)").json.at("r_est"), 1.0);
  EXPECT_EQ(reply_to("def f(x: int) -> str", "def g(y: int) -> Thing: f(y)").json.at("r_est"), 1.0);
  EXPECT_EQ(reply_to("def f(x: int)", "def g(y: Thing): f(y)").json.at("r_est"), 1.0);
  EXPECT_NEAR(reply_to("def f(x: int)", "def g(y: str): f(y)").json.at("r_est"), std::exp(-1),
              1e-12);
  EXPECT_THAT(rules_of(reply_to("def f() -> str", "def g(): n: int = f()")),
              Contains("type-mismatch"));
}

TEST(TunnelScripts, ImportsFollowNodeAndTypeScript) {
  const Tunnel work(
      {{"base.json",
        R"({"compilerOptions": {"baseUrl": ".", /* why */ "paths": {"@lib/*": ["none/*", "lib/*"],},}})"},
       {"tsconfig.json", R"({"extends": "./base"})"},
       {"package.json", R"({"imports": {"#old": "./old/main.cjs"}})"},
       {"packages/ui/package.json", R"({"name": "@shop/ui", "main": "dist/index.js"})"},
       {"packages/ui/src/index.tsx", "export const View = () => <b/>;\n"},
       {"lib/index.ts", "export * from './sum.js';\nexport type { T } from './types';\n"},
       {"lib/sum.ts", "export function sum(a: number) { return a; }\n"},
       {"lib/types.ts", "export type T = number;\n"},
       {"lib/shape.ts", "export class Shape {}\n"},
       {"old/main.cjs",
        "const { pad } = require('./pad');\nexports.go = function () { require('./data'); pad(); "
        "};\n"},
       {"old/pad.js", "function fill() {}\nmodule.exports = { pad: fill };\n"},
       {"old/data.json", "{}"},
       {"app.ts",
        "import { sum } from './lib';\nimport { Shape } from '@lib/shape';\nimport { View } from "
        "'@shop/ui';\n"
        "import '#old';\nimport 'react';\nimport './gone';\n"
        "export const main = async (s: Shape) => { sum(1); View(); await import(`./old/pad`); "
        "};\n"}});
  EXPECT_THAT(
      work.edges(),
      UnorderedElementsAre("app.ts -> lib/index.ts", "app.ts -> lib/shape.ts type-only",
                           "app.ts -> packages/ui/src/index.tsx", "app.ts -> old/main.cjs",
                           "app.ts -> old/pad.js lazy", "lib/index.ts -> lib/sum.ts",
                           "lib/index.ts -> lib/types.ts type-only", "old/main.cjs -> old/pad.js",
                           "old/main.cjs -> old/data.json lazy"));
  EXPECT_THAT(work.edges("function"),
              UnorderedElementsAre("app.ts::main -> lib/sum.ts::sum",
                                   "app.ts::main -> packages/ui/src/index.tsx::View",
                                   "old/main.cjs::go -> old/pad.js::fill"));
  const Json coverage = work.json({"static"}).json.at("coverage");
  EXPECT_EQ(coverage.at("external_imports"), 1);
  EXPECT_EQ(coverage.at("unresolved_imports").size(), 1);
}

TEST(TunnelRust, PathsFollowModulesAndCrates) {
  const Tunnel work(
      {{"Cargo.toml",
        "[workspace]\n[package]\nname = 'app'\n[dependencies]\nbank = { package = 'the-bank', path "
        "= 'bank' }\n"},
       {"src/main.rs",
        "use bank::Book;\nfn main() { let book = Book::new(); book.post(); println!(\"{}\", "
        "bank::tax::rate()); }\n"},
       {"bank/Cargo.toml", "[package]\nname = 'the-bank'\n"},
       {"bank/src/lib.rs", "mod book;\n#[path = \"rates.rs\"] pub mod tax;\npub use book::*;\n"},
       {"bank/src/book.rs",
        "mod post;\nuse std::fmt;\npub struct Book;\nimpl Book { pub fn new() -> Self { Book } "
        "}\n"},
       {"bank/src/book/post.rs",
        "use crate::{Book, tax::{self}};\nimpl Book { pub fn post(&self) { tax::rate(); } }\n"},
       {"bank/src/rates.rs",
        "pub fn rate() {}\n#[cfg(test)] mod tests { use super::*; use crate::Book; }\n"}});
  EXPECT_THAT(
      work.edges(),
      UnorderedElementsAre(
          "src/main.rs -> bank/src/book.rs", "src/main.rs -> bank/src/rates.rs",
          "bank/src/lib.rs -> bank/src/book.rs submodule", "bank/src/lib.rs -> bank/src/book.rs",
          "bank/src/lib.rs -> bank/src/rates.rs submodule",
          "bank/src/book.rs -> bank/src/book/post.rs submodule",
          "bank/src/book/post.rs -> bank/src/book.rs", "bank/src/book/post.rs -> bank/src/rates.rs",
          "bank/src/rates.rs -> bank/src/book.rs lazy"));
  EXPECT_THAT(work.edges("function"),
              UnorderedElementsAre("src/main.rs::main -> bank/src/book.rs::Book::new",
                                   "src/main.rs::main -> bank/src/book/post.rs::Book::post",
                                   "src/main.rs::main -> bank/src/rates.rs::rate",
                                   "bank/src/book/post.rs::Book::post -> bank/src/rates.rs::rate"));
  EXPECT_THAT(work.json({"static"}).json.at("tangles"), IsEmpty());
}

TEST(TunnelGo, ImportsFollowModules) {
  const Tunnel work(
      {{"go.mod", "module example.test/shop\n"},
       {"main.go",
        "package main\nimport (\n\"fmt\"\nb \"example.test/shop/book\"\n)\n"
        "func main() { one := b.New(); one.Post(1); fmt.Println() }\n"},
       {"book/book.go", "package book\ntype Book struct{}\nfunc New() *Book { return nil }\n"},
       {"book/post.go", "package book\nfunc (b *Book) Post(n int) { New(); b.Post(n) }\n"},
       {"book/book_test.go", "package book_test\nimport \"example.test/shop/book\"\n"}});
  EXPECT_THAT(work.edges("package"), UnorderedElementsAre(". -> book", "book_test -> book"));
  EXPECT_THAT(work.edges(),
              testing::IsSupersetOf({"main.go -> book/book.go", "main.go -> book/post.go"}));
  EXPECT_THAT(work.edges("function"),
              UnorderedElementsAre("main.go::main -> book/book.go::New",
                                   "main.go::main -> book/post.go::Book.Post",
                                   "book/post.go::Book.Post -> book/book.go::New",
                                   "book/post.go::Book.Post -> book/post.go::Book.Post"));
  EXPECT_EQ(work.json({"static", "--level", "function"}).finding("cycle").at("level"), "note");
}

TEST(TunnelC, IncludesAgreeWithTheCompiler) {
  REQUIRE_TOOL("gcc");
  REQUIRE_TOOL("jq");
  const Tunnel work({{"main.c",
                      "#include <stdio.h>\n#include <api.h>\n/*\n#include \"no.h\"\n*/\n"
                      "#if AT_LEAST(2) && !defined _WIN32\n# include \"yes.h\"\n#elif 1\n# include "
                      "\"no.h\"\n#endif\n"
                      "#ifdef FAST\n#include \\\n NAMED(fast.h)\n#else\n#include \"no.h\"\n#endif\n"
                      "#if 0\nit's prose\n#include \"no.h\"\n#endif\n"},
                     {"right/api.h",
                      "#ifndef API\n#define API\n#define AT_LEAST(n) (VERSION >= (n) * "
                      "10)\n#define NAMED(x) #x\n#endif\n"},
                     {"wrong/api.h", ""},
                     {"yes.h", "#pragma once\n#include \"fast.h\"\n"},
                     {"fast.h", "#pragma once\n\n#include \"yes.h\"\n"},
                     {"no.h", ""}});
  work.write("build/compile_commands.json",
             Json::array(
                 {{{"directory", work.path() / "build"},
                   {"file", "../main.c"},
                   {"command", "gcc -I ../right -I../wrong -DFAST \"-DVERSION=20\" -c ../main.c"}}})
                 .dump());
  const Reply compared =
      work.shell(fmt::format("'{}' c .", (source_root() / "tests/corpora/edges").string()));
  EXPECT_EQ(compared.status, 0) << compared.out << compared.err;
  EXPECT_THAT(compared.out, HasSubstr("3 of 3"));
  const Reply reply = work.json({"static"});
  EXPECT_EQ(reply.json.at("coverage").at("inactive_imports"), 3);
  EXPECT_EQ(reply.json.at("tangles").at(0).at("units"), Json({"fast.h", "yes.h"}));
}

TEST(TunnelC, CallsFollowLinkage) {
  const Tunnel work(
      {{"a.c", "static int own(void) { return 1; }\nchar *name(int n) { own(); return 0; }\n"},
       {"b.c", "static int own(void) { return 2; }\nint main(void) { name(own()); }\n"},
       {"include/shop/book.h",
        "namespace shop { struct Tax { int rate() { return 1; } };\nclass Book { Tax* tax_; void "
        "post(); void log(int); }; }\n"},
       {"book.cpp",
        "#include <shop/book.h>\nnamespace shop {\nvoid Book::post() { log(tax_->rate()); }\nvoid "
        "Book::log(int) {}\n}\n"
        "using namespace shop;\nvoid use(Book& book) { book.post(); }\n"}});
  EXPECT_THAT(work.edges(), ElementsAre("book.cpp -> include/shop/book.h"));
  EXPECT_THAT(work.edges("function"),
              UnorderedElementsAre(
                  "a.c::name -> a.c::own", "b.c::main -> a.c::name", "b.c::main -> b.c::own",
                  "book.cpp::shop::Book::post -> book.cpp::shop::Book::log",
                  "book.cpp::shop::Book::post -> include/shop/book.h::shop::Tax::rate",
                  "book.cpp::use -> book.cpp::shop::Book::post"));
}

TEST(TunnelSource, WhatCannotBeReadIsCounted) {
  std::string deep;
  for (int level = 0; level < 300; ++level) {
    deep = "function f() {" + deep + "}";
  }
  const Tunnel work({{"é a.py", "import b\ndef broken(:\n"},
                     {"b.py", ""},
                     {"binary.py", std::string(9, '\0')},
                     {"deep.js", deep},
                     {"wide.js", "x = " + std::string(50'000, '[') + std::string(50'000, ']')},
                     {"tsconfig.json", "{"},
                     {"node_modules/x/index.js", "require('./index')"},
                     {"dist/out.js", ""}});
  const Reply reply = work.json({"static"});
  EXPECT_EQ(reply.json.at("graph").at("edges"), 1);
  EXPECT_EQ(reply.json.at("coverage").at("unreadable").size(), 3);
  EXPECT_EQ(reply.finding("partly-parsed").at("file"), "é a.py");
  EXPECT_EQ(reply.json.at("passed_over").size(), 2);
}

TEST(TunnelCalls, ALocalNameHidesAFunction) {
  const Tunnel work(
      {{"a.py",
        "def g(): pass\ndef a(x):\n  for g in x: g()\ndef b(x):\n  with x as g: g()\n"
        "def c(x):\n  g, _ = x\n  g()\ndef d(): return lambda g: g()\n"
        "def e(x): return [g() for g in x]\ndef f(x):\n  if g := x: g()\n"
        "def real(x):\n  [g for g in x]\n  return lambda y=g: g()\n"},
       {"a.js",
        "function g(){} function a(g=1){g()} function b({g}){g()} function c(x){const g=x.y; g()}\n"
        "function d(x){for(const g of x) g()} function e(x){const [{y:g}]=x; g()}\n"
        "function real({y=g}){const {h}=require('./b'); g(); h()}\n"},
       {"b.js", "exports.h = function () {};\n"},
       {"a.go",
        "package m\nfunc g(){}\nfunc a(x []func()){for _,g:=range x {g()}}\n"
        "func b(){_=func(g func()){g()}}\nfunc real(){_=func(g int){}; g()}\n"},
       {"lib.rs",
        "fn g(){} fn a(x:T){for g in x {g()}} fn b(x:T){if let Some(g)=x {g()}}\n"
        "fn c(x:T){let (g,_)=x; g()} fn d(){let c=|g| g();} fn e(x:T){match x {T{g}=>g()}}\n"
        "fn f((g,_):T){g()} fn real(){let c=|g| 1; g()}\n"},
       {"a.cpp",
        "void g(){} void a(V x){for(auto g:x) g();} void b(){auto c=[](F g){g();};}\n"
        "void c(V x){auto [y,g]=x; g();} void real(V x){for(auto g:x){} g();}\n"}});
  EXPECT_THAT(work.edges("function"),
              UnorderedElementsAre("a.py::real -> a.py::g", "a.js::real -> a.js::g",
                                   "a.js::real -> b.js::h", "a.go::real -> a.go::g",
                                   "lib.rs::real -> lib.rs::g", "a.cpp::real -> a.cpp::g"));
}

TEST(TunnelImports, AFunctionCalledOnTheSpotIsNotLazy) {
  const Tunnel work(
      {{"a.js",
        "(function () { require('./b') })();\n(() => { require('./c') }).call(this);\n"
        "later(function () { (function () { require('./d') }()) });\n"},
       {"b.js", ""},
       {"c.js", ""},
       {"d.js", ""}});
  EXPECT_THAT(work.edges(),
              UnorderedElementsAre("a.js -> b.js", "a.js -> c.js", "a.js -> d.js lazy"));
}

TEST(TunnelImports, ARawModuleNameLeadsToItsFile) {
  const Tunnel work({{"src/lib.rs", "mod a; mod r#type;\n"},
                     {"src/a.rs", "use crate::r#type::T;\n"},
                     {"src/type.rs", "pub struct T;\n"}});
  EXPECT_THAT(work.edges(), Contains("src/a.rs -> src/type.rs"));
}

}  // namespace
}  // namespace assay::test
