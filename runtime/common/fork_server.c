#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include "fork_server.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { server_failed = 70 };

static int requests = -1;
static int answers = -1;
static char** fields;

static void require(int condition, const char* what) {
  if (!condition) {
    perror(what);
    _exit(server_failed);
  }
}

void assay_server_start(void) {
  requests = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
  answers = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  require(requests >= 0 && answers >= 0 && nothing >= 0, "open");
  require(dup2(nothing, STDIN_FILENO) >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0, "dup2");
  close(nothing);
  // A job may not trace the server or reach its memory and pipes through /proc.
  require(prctl(PR_SET_DUMPABLE, 0) == 0, "prctl");
  // Whatever a job leaves behind becomes our child, and so is noticed.
  require(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "prctl");
}

// Splits and unescapes in place.
static size_t split_fields(char* line, size_t length) {
  fields = (char**)calloc(length + 1, sizeof *fields);
  require(fields != NULL, "calloc");
  size_t count = 0;
  char* out = line;
  fields[count++] = out;
  for (const char* in = line; *in != '\n' && *in != '\0'; ++in) {
    if (*in == '\t') {
      *out++ = '\0';
      fields[count++] = out;
    } else if (*in == '\\' && in[1] != '\0') {
      ++in;
      *out++ = *in == 't' ? '\t' : *in == 'n' ? '\n' : *in;
    } else {
      *out++ = *in;
    }
  }
  *out = '\0';
  return count;
}

static void answer_for(pid_t job) {
  int status = 0;
  while (waitpid(job, &status, 0) < 0) {
    require(errno == EINTR, "waitpid");
  }
  const int stray = waitpid(-1, NULL, WNOHANG | __WALL) >= 0;
  const int written =
      dprintf(answers, "%s %d%s\n", WIFEXITED(status) ? "exit" : "signal",
              WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), stray ? " stray" : "");
  require(written > 0, "write");
}

size_t assay_server_next_job(void) {
  FILE* input = fdopen(requests, "r");
  require(input != NULL, "fdopen");
  char* line = NULL;
  size_t capacity = 0;
  ssize_t length = 0;
  while ((length = getline(&line, &capacity, input)) > 0) {
    (void)fflush(stdout);
    const pid_t job = fork();
    require(job >= 0, "fork");
    if (job == 0) {
      close(requests);
      close(answers);
      require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0, "prctl");
      return split_fields(line, (size_t)length);
    }
    answer_for(job);
  }
  _exit(0);
}

const char* assay_server_field(size_t index) { return fields[index]; }
