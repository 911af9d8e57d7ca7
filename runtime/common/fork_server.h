// The loop of a prover that has loaded its imports and now forks for each job.
//
// A request is one line on standard input: fields separated by tabs, with backslash, tab and line
// feed escaped as \\, \t and \n. The answer is one line on standard output: "exit N" or "signal N",
// followed by " stray" if the job left a process behind, in which case assay stops the server.
#pragma once

#include <stddef.h>

// Call first. Takes standard input and output away from the prover, whose printing then goes to
// standard error, and shields this process from its jobs.
void assay_server_start(void);

// Serves requests until its input ends, and then exits. It returns only in a forked job, with the
// number of fields in that job's request. The process must have no other thread.
size_t assay_server_next_job(void);

// A field of the current job's request.
const char* assay_server_field(size_t index);
