fof(zeros, conjecture, 0.0 != -0.0).
