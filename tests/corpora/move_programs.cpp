// Writes a package of random programs, each a test that expects just what assay's engine does with
// it. A real toolchain agrees with the engine if it passes them all.
//   move_programs FOLDER COUNT SEED
#include <fmt/format.h>

#include <array>
#include <random>

#include "base/text.h"
#include "lang/move/natives/natives.h"
#include "lang/move/unit_tests.h"

namespace assay::move {
namespace {

constexpr std::string_view library = R"(module 0x1::vector {
    native public fun empty<T>(): vector<T>;
    native public fun length<T>(self: &vector<T>): u64;
    native public fun borrow<T>(self: &vector<T>, i: u64): &T;
    native public fun borrow_mut<T>(self: &mut vector<T>, i: u64): &mut T;
    native public fun push_back<T>(self: &mut vector<T>, e: T);
    native public fun pop_back<T>(self: &mut vector<T>): T;
    native public fun swap<T>(self: &mut vector<T>, i: u64, j: u64);
    native public fun destroy_empty<T>(self: vector<T>);
}
)";

constexpr std::string_view helpers = R"(
    struct P<T> has copy, drop { a: T, b: T }
    enum E<T> has copy, drop { None, One(T), Two { x: T, y: T } }
    fun note<T>(log: &mut u256, mark: u256, value: T): T { *log = (*log * 31 + mark) % 1000000007; value }
    fun pick<T: drop>(first: bool, a: T, b: T): T { if (first) a else b }
    fun put<T: copy + drop>(value: T, place: &mut T): T { let old = *place; *place = value; old }
    inline fun twice<T>(value: T, f: |T| T): T { f(f(value)) }
    fun mix(sum: u256, value: u256): u256 { (sum * 1000003 + value % 2305843009213693951) % 2305843009213693951 }
)";

/// Each program has, for each width, a variable `x`, a pair `p` and a vector `v`.
class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  std::string program() {
    widths_ = {any_width(), any_width()};
    std::string text = "        let log = 0u256;\n";
    for (const int slot : {0, 1}) {
      const std::array numbers = {literal(slot), literal(slot), literal(slot), literal(slot),
                                  literal(slot)};
      text += fmt::format(
          "        let x{0} = {1}; let p{0} = P {{ a: {2}, b: {3} }}; let v{0} = vector[{4}, "
          "{5}];\n",
          slot, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]);
    }
    for (std::size_t count = 2 + below(3); count > 0; --count) {
      text += fmt::format("        {};\n", statement(2));
    }
    for (const int slot : {0, 1}) {
      text += fmt::format(
          "        log = mix(mix(mix(log, (x{0} as u256)), (p{0}.a as u256)), (p{0}.b as u256));\n"
          "        while (v{0}.length() > 0) log = mix(log, (v{0}.pop_back() as u256));\n",
          slot);
    }
    return text + "        abort (log as u64)\n";
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  Width any_width() { return static_cast<Width>(below(6)); }
  std::string_view one_of(std::initializer_list<std::string_view> options) {
    return options.begin()[below(options.size())];
  }

  std::string literal(int slot) {
    const Width width = widths_.at(slot);
    Integer value = Integer::of(below(12));
    if (below(5) == 0) {
      // A power of two or the greatest value, less up to two.
      const auto power = apply(Operator::ShiftLeft, width, Integer::of(1),
                               Integer::of(8U << below(6) >> below(2)));
      value =
          apply(Operator::Subtract, width, power.value_or(greatest(width)), Integer::of(below(3)))
              .value_or(value);
    }
    return to_decimal(value) + std::string(name_of(width));
  }

  /// Letters after `$` in the form are filled in from left to right: a number `n`, one of the other
  /// width `m`, a condition `c`, a statement `s`, a place `p`, an index `i`, a shift `h`, a mark
  /// `k`, an operator `o`, the slot `0` and its type `t`.
  std::string fill(std::string_view form, int slot, int depth) {
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
      text += form[at] == '$' ? part(form[++at], slot, depth - 1) : std::string(1, form[at]);
    }
    return text;
  }

  std::string part(char letter, int slot, int depth) {
    const std::size_t bits = bits_of(widths_.at(slot));
    switch (letter) {
      case 'n':
        return number(slot, depth);
      case 'm':
        return number(1 - slot, depth);
      case 'c':
        return condition(depth);
      case 's':
        return statement(depth);
      case 'p':
        return fill(one_of({"x$0", "x$0", "p$0.a", "p$0.b", "v$0[$i]"}), slot, depth);
      case 'i':
        return fill(below(30) == 0 ? "2" : one_of({"0", "1", "note(&mut log, $k, 1)"}), slot,
                    depth);
      case 'h':
        return std::to_string(
            std::min<std::size_t>(below(12) == 0 ? bits - below(2) : below(bits), 255));
      case 'k':
        return std::to_string(below(100));
      case 'o':
        return std::string(
            one_of({"+", "+", "+", "-", "*", "/", "%", "&", "|", "|", "^", "^", "^"}));
      case 't':
        return std::string(name_of(widths_.at(slot)));
      default:
        return std::to_string(slot);
    }
  }

  std::string number(int slot, int depth) {
    if (depth <= 0) {
      return below(3) == 0 ? literal(slot) : part('p', slot, 0);
    }
    constexpr std::string_view match =
        "(match (if ($c) E::One($n) else E::Two { y: $n, x: $n }) "
        "{ One(t) if t > 3 => t, Two { x, .. } => x, _ => $n })";
    return fill(one_of({"($n $o $n)", "($n $o $n)", "($n $o $n $o $n)", "($n << $h)", "($n >> $h)",
                        "($m as $t)", "(($m % 200) as $t)", "(if ($c) $n else $n)", "({ $s; $n })",
                        "({ x$0 = $n; x$0 })", "({ let t = $n; note(&mut log, $k, t) })",
                        "pick($c, $n, $n)", "put($n | 1, &mut x$0)", "twice($n, |t| t ^ $n)",
                        "P { b: $n, a: $n }.a", "({ let t = vector[$n, $n]; t[1] })",
                        "({ let (s, t) = ($n, $n); s ^ (t >> 1) })", match}),
                slot, depth);
  }

  std::string condition(int depth) {
    const std::string_view form =
        depth <= 0
            ? one_of({"($n < $n)", "($n >= $n)", "($n != $n)"})
            : one_of({"($n <= $n)", "($n > $n)", "($n == $n)", "($c && $c)", "($c || $c)", "!$c",
                      "({ $s; $c })", "(p$0 == P { a: $n, b: p$0.b })", "($c == $c)"});
    return fill(form, static_cast<int>(below(2)), depth);
  }

  std::string statement(int depth) {
    const std::string_view form =
        depth <= 0
            ? one_of({"$p = $n", "$p ^= $n", "log = log + $k"})
            : one_of({"$p = $n", "$p = $n", "$p $o= $n", "$p >>= $h", "v$0.push_back(x$0)",
                      "v$0.swap(0, 1)", "(x$0, _) = ($n, note(&mut log, $k, 0))",
                      "P { a: x$0, b: _ } = P { a: $n, b: x$0 }", "p$0 = P { b: $n, a: $n }",
                      "if ($c) { $s } else { $s }", "assert!($c || $c || $c, ($n % 100 as u64))",
                      "for (i in 0..3) { if ($c) continue; $s; if (i == 1 && $c) break }",
                      "{ let t = $n; let r = &mut $p; *r = *r ^ t }"});
    return fill(form, static_cast<int>(below(2)), depth + 1 - static_cast<int>(below(2)));
  }

  std::mt19937_64 random_;
  std::array<Width, 2> widths_{};
};

std::string module_of(std::size_t number, std::string_view tests) {
  return fmt::format("module 0x42::m{} {{{}{}}}\n", number, helpers, tests);
}

std::string test_of(std::size_t number, std::string_view expected, std::string_view body) {
  return fmt::format("\n    #[test{}]\n    fun t{}() {{\n{}    }}\n", expected, number, body);
}

/// The arguments of `expected_failure` for what the engine does with the body.
std::string outcome_of(const std::string& body) {
  std::vector<Package> packages(1);
  packages[0].sources.emplace_back(
      "program", fmt::format("{}{}", library, module_of(0, test_of(0, "", body))));
  Diagnostics diagnostics;
  const Program program(std::move(packages), {}, diagnostics);
  Workers workers(0);
  check_root(program, workers, diagnostics);
  if (!diagnostics.empty()) {
    throw std::runtime_error(fmt::format("{}\n{}", diagnostics.sorted()[0].message, body));
  }
  Machine machine(program, {.find_native = find_native});
  const Failure failure = run_test(machine, find_tests(program.model(), diagnostics).at(0))
                              .failure.value_or(Failure(Status::Unsupported));
  const std::uint64_t code = failure.code.value_or(0);
  return failure.status == Status::Aborted ? fmt::format("abort_code = {}", code)
         : failure.status == Status::ArithmeticError
             ? "arithmetic_error"
             : fmt::format("vector_error, minor_status = {}", code);
}

void write_package(const fs::path& folder, std::size_t count, std::uint64_t seed) {
  constexpr std::size_t tests_in_module = 25;
  constexpr std::size_t longest_body = 2500;
  write_file(folder / "Move.toml", "[package]\nname = \"Generated\"\nversion = \"0.0.0\"\n");
  write_file(folder / "sources/vector.move", library);
  Generator generator(seed);
  std::string tests;
  for (std::size_t number = 1; number <= count; ++number) {
    std::string body;
    while (body.empty() || body.size() > longest_body) {
      body = generator.program();
    }
    tests += test_of(
        number, fmt::format(", expected_failure({}, location = Self)", outcome_of(body)), body);
    if (number % tests_in_module == 0 || number == count) {
      write_file(folder / fmt::format("sources/m{}.move", number),
                 module_of(number, std::exchange(tests, {})));
    }
  }
}

}  // namespace
}  // namespace assay::move

int main(int count, char** words) {
  using assay::parse_integer;
  if (count != 4) {
    fmt::print(stderr, "usage: move_programs FOLDER COUNT SEED\n");
    return 2;
  }
  assay::move::write_package(words[1], parse_integer(words[2]).value_or(0),
                             parse_integer(words[3]).value_or(0));
  return 0;
}
