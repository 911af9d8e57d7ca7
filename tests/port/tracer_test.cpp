#include <random>

#include "base/error.h"
#include "base/text.h"
#include "port/show.h"
#include "support/port.h"

namespace assay::test {
namespace {

class Tracer : public Port {
 protected:
  /// The flow of a script that runs the program once, without the places.
  std::string flow_of(const std::string& side, std::string_view command = "./c/prog\n") {
    write_script(command);
    const Reply recorded = run("record", {}, {side});
    EXPECT_EQ(recorded.status, 0) << recorded.out << recorded.err;
    return workspace
        .shell(fmt::format(R"($ASSAY port show golden/{} | sed 's/  \[[^[]*\]$//')", side))
        .out;
  }

  static void expect_lines(const std::string& flow, std::initializer_list<std::string_view> lines) {
    for (const std::string_view line : lines) {
      EXPECT_THAT(flow, HasSubstr(fmt::format("{}\n", line)));
    }
  }

  /// Builds with the portable hooks, and runs under the tracer alone.
  Reply run_with_hooks(std::string_view source, std::string_view settings = "") {
    workspace.write("prog.c", source);
    return workspace.shell(fmt::format(
        "gcc -g -finstrument-functions prog.c -o prog && rm -f t.log && {} TRACE_OUTPUT=t.log "
        "LD_PRELOAD=${{ASSAY%/*}}/../lib/libtracer.so ./prog; $ASSAY port show t.log",
        settings));
  }
};

class EachCompiler : public Tracer, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Tracer::SetUp();
    REQUIRE_VALUES();
    REQUIRE_TOOL(GetParam());
    workspace.set("CC", GetParam());
  }
};

INSTANTIATE_TEST_SUITE_P(, EachCompiler, ::testing::Values("gcc", "clang"),
                         [](const auto& tested) { return tested.param; });

TEST_P(EachCompiler, ReadsCValues) {
  write_c(R"(#include <stddef.h>
struct mixed { double x; int n; };
struct big { long a, b, c; };
struct flags { unsigned low : 3; int high : 5; };
enum colour { RED = -1, GREEN = 5 };
int total;
float scale(float x, signed char by, double plus) { return x * by + plus; }
struct mixed swap(struct mixed m) { return (struct mixed){m.n, (int)m.x}; }
struct big grow(struct big b, long by) { b.c += by; return b; }
long many(int a, int b, int c, int d, int e, int f, int g, short h) { return a + g + h; }
enum colour paint(const char *name, struct flags f) { total += f.high; return RED; }
int fill(unsigned char *bytes, size_t size, long *written) { bytes[0] = 'x'; *written = 1; return 0; }
void wild(int *p, const char *q) {}
int main(void) {
  unsigned char bytes[] = "abc";
  long written = 0;
  scale(1.5f, -2, 0.25);
  swap((struct mixed){2.5, 7});
  grow((struct big){1, 2, 3}, 4);
  many(1, 2, 3, 4, 5, 6, 7, -8);
  paint("sky", (struct flags){5, -3});
  fill(bytes, 2, &written);
  wild((int *)0x123456789, 0);
})");
  expect_lines(flow_of("c"), {"-> scale(x = 1.5, by = -2, plus = 0.25)", "<- scale: -2.75",
                              "-> swap(m.x = 2.5, m.n = 7)", "<- swap: result.x = 7, result.n = 2",
                              "-> grow(b.a = 1, b.b = 2, b.c = 3, by = 4)",
                              "<- grow: result.a = 1, result.b = 2, result.c = 7",
                              "-> many(a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = -8)",
                              R"(-> paint(name = "sky", f.low = 5, f.high = -3, total = 0))",
                              "<- paint: RED; now total = -3", "-> wild(p = not null, q = null)"});
  EXPECT_THAT(flow_of("c"), ::testing::ContainsRegex(
                                R"(<- fill: 0; now bytes\[..size\] = "xb".*written\[0\] = 1)"));
}

TEST_P(EachCompiler, KeepsEventsThroughJumpsThreadsForksAndACrash) {
  write_c(R"(#include <pthread.h>
#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>
jmp_buf back;
int mark(int n) { return n; }
void leap(void) { longjmp(back, 1); }
void *work(void *unused) { mark(2); return 0; }
void crash(volatile int *p) { *p = 1; }
int main(void) {
  pthread_t thread;
  if (!setjmp(back)) leap();
  mark(1);
  pthread_create(&thread, 0, work, 0);
  pthread_join(thread, 0);
  if (fork() == 0) _exit(mark(3));
  wait(0);
  crash(0);
})");
  expect_lines(
      flow_of("c", "./c/prog\ntest $? = 139\n"),
      {"it crashed with signal 11", "\n  <- leap: left by longjmp or a panic\n  -> mark(n = 1)",
       "  <- crash: never returns", "\n  -> mark(n = 2)", "\n-> mark(n = 3)"});
}

TEST_P(EachCompiler, LeavesTheProgramAsItWas) {
  write_c(R"(#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
void touch(int *p) {}
void caught(int number) { touch((int *)0x123456789); _exit(0); }
int main(void) {
  char *large = malloc(1 << 24);
  sigset_t all;
  errno = 77;
  for (int n = 0; n < 9999; n++) touch((int *)(large + (1 << 20)));
  if (errno != 77) return 1;
  free(large);
  touch((int *)(large + (1 << 20)));
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, 0);
  touch((int *)0x123456789);
  sigprocmask(SIG_UNBLOCK, &all, 0);
  if (open("/dev/null", O_RDONLY) != 3 || signal(SIGSEGV, caught) != SIG_DFL) return 2;
  return *(volatile int *)8 + 3;
})");
  expect_lines(flow_of("c"), {"it exited with status 0", "<- caught: never returns"});
}

/// Rust's calling convention is unspecified, so this holds our model of it to the compiler.
TEST_F(Tracer, ReadsRustValues) {
  REQUIRE_VALUES();
  write_rust(R"(#![allow(dead_code)]
enum Shape { Dot, Circle(f32), Named(String) }
#[derive(Clone, Copy)] enum Side { Left, Right }
struct Small { a: u8, b: u16, c: u32 }
struct Stack { items: Vec<u32> }
impl Stack { fn push(&mut self, n: u32) { self.items.push(n) } }
impl std::fmt::Display for Stack { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { write!(f, "s") } }
fn add(a: i32, b: i8) -> i64 { (a + b as i32) as i64 }
fn half(x: f64, flag: bool) -> Option<f64> { flag.then_some(x / 2.0) }
fn find(text: &str, items: &[i16]) -> Option<(usize, usize)> { Some((text.len(), items.len())) }
fn parse(text: String, side: Side) -> Result<i64, String> { text.parse().map_err(|_| format!("{}", side as u8)) }
fn small(s: Small, c: char) -> Result<u8, Side> { if c == 'a' { Ok(s.a) } else { Err(Side::Right) } }
fn shape(s: &Shape) -> Box<(u8, f32)> { Box::new((1, if let Shape::Circle(r) = s { *r } else { 0.0 })) }
fn many(a: &str, b: &str, c: u8, d: &str, e: u64) -> u64 { e + (a.len() + b.len() + d.len()) as u64 + c as u64 }
#[inline(always)] fn boom(n: u32) -> u32 { if n > 0 { panic!("no") } n }
fn main() {
    add(3, -4);
    half(3.0, true);
    half(3.0, false);
    find("héj", &[-1, 2]);
    let _ = parse("12".into(), Side::Left);
    let _ = parse("x".into(), Side::Right);
    let _ = small(Small { a: 1, b: 2, c: 3 }, 'a');
    let _ = small(Small { a: 1, b: 2, c: 3 }, 'b');
    shape(&Shape::Circle(0.5));
    many("a", "b", 3, "de", 9);
    let mut stack = Stack { items: vec![7] };
    stack.push(8);
    let _ = stack.to_string();
    assert!(std::panic::catch_unwind(|| boom(1)).is_err());
    add(0, 0);
})");
  expect_lines(flow_of("rust"), {"-> prog::add(a = 3, b = -4)",
                                 "<- prog::add: -1",
                                 "-> prog::half(x = 3, flag = true)",
                                 "<- prog::half: result.Some = 1.5",
                                 "<- prog::half: None",
                                 R"(-> prog::find(text = "h\xc3\xa9j", items = [-1, 2]))",
                                 "<- prog::find: result.Some.0 = 4, result.Some.1 = 2",
                                 R"(-> prog::parse(text = "12", side = Left))",
                                 "<- prog::parse: result.Ok = 12",
                                 R"(<- prog::parse: result.Err = "1")",
                                 "-> prog::small(s.a = 1, s.b = 2, s.c = 3, c = 'a')",
                                 "<- prog::small: result.Ok = 1",
                                 "<- prog::small: result.Err = Right",
                                 "-> prog::shape(s.Circle = 0.5)",
                                 "<- prog::shape: result.0 = 1, result.1 = 0.5",
                                 R"(-> prog::many(a = "a", b = "b", c = 3, d = "de", e = 9))",
                                 "<- prog::Stack::push: now self.items = [7, 8]",
                                 "<- prog::Stack::fmt: Ok",
                                 "<- prog::boom: left by longjmp or a panic",
                                 "\n  -> prog::add(a = 0, b = 0)"});
}

TEST_F(Tracer, KeepsEveryProgramOfAPipeline) {
  write_c(doubling_c);
  const std::string flow = flow_of("c", "./c/prog 4 | ./c/prog | ./c/prog\n");
  EXPECT_THAT(flow, ::testing::StartsWith("# ./c/prog 4: 2 calls"));
  EXPECT_EQ(std::ranges::count(flow, '#'), 3);
}

constexpr std::string_view counting =
    "int one(void) { return 1; }\nint main(void) { for (int n = 0; n < 5000; n += one()) {} }\n";

TEST_F(Tracer, TakesThePortableHooksAndSaysWhenItIsCutShort) {
  const Reply whole = run_with_hooks(counting);
  EXPECT_THAT(whole.out, HasSubstr("5001 calls; it exited with status 0\n-> main()"));
  EXPECT_THAT(whole.out, HasSubstr("prog.c:1]\n  <- one  ["));
  EXPECT_THAT(whole.out, Not(HasSubstr("cut short")));
  EXPECT_THAT(run_with_hooks(counting, "TRACE_MAX_ENTRIES=100").out,
              HasSubstr("cut short: it reached TRACE_MAX_ENTRIES"));
  EXPECT_THAT(run_with_hooks(counting, "TRACE_MAX_BYTES=9000").out,
              HasSubstr("cut short: the trace reached its size limit"));
  EXPECT_THAT(run_with_hooks(counting, "TRACE_MAX_DEPTH=1").out,
              HasSubstr("cut short: calls were nested"));
}

TEST_F(Tracer, ExportsForPerfetto) {
  run_with_hooks(counting);
  EXPECT_EQ(workspace.run({"port", "show", "t.log", "--perfetto", "t.json"}).status, 0);
  const Json events = Json::parse(read_file(workspace.path() / "t.json")).at("traceEvents");
  ASSERT_EQ(events.size(), 1 + 2 * 5001);
  EXPECT_EQ(events[1]["ph"], "B");
  EXPECT_EQ(events.back()["name"], "main");
}

TEST_F(Tracer, RefusesTruncatedAndForeignTraces) {
  run_with_hooks(counting);
  workspace.shell(
      "head -c 3000 t.log >cut.log; echo '# call_trace v1' >foreign.log; : >empty.log; gcc -g -O1 "
      "prog.c -o prog");
  for (const auto& [file, words] : {std::pair("cut.log", "is truncated"),
                                    {"foreign.log", "not a trace"},
                                    {"empty.log", "is empty"},
                                    {"t.log", "has been rebuilt"}}) {
    const Reply reply = workspace.run({"port", "show", file});
    EXPECT_EQ(reply.status, 2) << file;
    EXPECT_THAT(reply.err, HasSubstr(words));
  }
}

TEST_F(Tracer, SurvivesDamageToATrace) {
  write_c(doubling_c);
  flow_of("c", "./c/prog 4\n");
  const fs::path file = workspace.path() / "golden/c/test1_trace.log";
  const std::string whole = read_file(file);
  std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): the same damage each time.
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string damaged = whole;
    damaged[random() % 400] = static_cast<char>(random());
    write_file(file, damaged);
    try {
      std::ostringstream text;
      const trace::Trace trace(file);
      port::print_tree(trace, {}, text);
      std::ranges::for_each(trace.runs(), [&](const trace::Run& run) { trace.output(run); });
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);

  write_file(trace::catalogue_file(file.parent_path(), 1),
             R"({"plan": 1, "slots": 1e99, "functions": []})");
  EXPECT_THAT([&] { trace::read_catalogue(file.parent_path(), 1); },
              ::testing::ThrowsMessage<Error>(HasSubstr("not whole")));
}

}  // namespace
}  // namespace assay::test
