// The job runs in the program that is installed beside this library. In the caller's own process it
// would have to take over signals and children, and a fault in it would end the caller.
#include "capi/assay.h"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <stdexcept>

namespace {

constexpr int could_not_run = 2;

struct Close {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

/// `why` goes into JSON as it is.
void require(bool condition, const char* why) {
  if (!condition) {
    throw std::logic_error(why);
  }
}

/// Unlike a pipe, it needs nobody reading while it is written.
File memory_file() {
  File file(fdopen(memfd_create("assay", MFD_CLOEXEC), "w+"));
  require(file != nullptr, "libassay cannot open a file in memory");
  return file;
}

std::string find_program() {
  Dl_info library{};
  std::error_code fault;
  const bool is_known = dladdr(&could_not_run, &library) != 0;
  return std::filesystem::canonical(is_known ? library.dli_fname : "", fault)
             .parent_path()
             .parent_path() /
         "bin/assay";
}

/// Found as the library is loaded, since its path may be relative.
const std::string program = find_program();  // NOLINT(bugprone-throwing-static-initialization)

int run(const char* job, std::FILE* input, std::FILE* output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  std::array<const char*, 5> words{"assay", "call", "--end-with-parent", job, nullptr};
  pid_t child = 0;
  const int fault = posix_spawn(&child, program.c_str(), &actions, nullptr,
                                const_cast<char* const*>(words.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  require(fault == 0, "libassay cannot start ../bin/assay, which is installed with it");
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    require(errno == EINTR, "libassay cannot wait for the job; is SIGCHLD ignored?");
  }
  require(WIFEXITED(status) && WEXITSTATUS(status) <= could_not_run, "the job was stopped");
  return WEXITSTATUS(status);
}

int call(const char* job, const char* arguments, char** result) {
  require(job != nullptr && *job >= 'a' && *job <= 'z', "name a job, such as verify");
  const File input = memory_file();
  const File output = memory_file();
  require(std::fputs(arguments != nullptr ? arguments : "{}", input.get()) >= 0 &&
              std::fseek(input.get(), 0, SEEK_SET) == 0,
          "libassay cannot pass on the arguments");
  const int status = run(job, input.get(), output.get());
  std::size_t room = 0;
  require(
      std::fseek(output.get(), 0, SEEK_SET) == 0 && getdelim(result, &room, '\0', output.get()) > 0,
      "the job gave no result");
  return status;
}

}  // namespace

extern "C" {

int assay_call(const char* job, const char* arguments, char** result) {
  if (result == nullptr) {
    return could_not_run;
  }
  *result = nullptr;
  try {
    return call(job, arguments, result);
  } catch (const std::exception& error) {
    assay_free(*result);
    if (asprintf(result, R"({"error":"%s"})", error.what()) < 0) {
      *result = nullptr;
    }
    return could_not_run;
  }
}

void assay_free(char* result) { std::free(result); }

const char* assay_version() { return ASSAY_VERSION; }
}
