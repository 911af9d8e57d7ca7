Require Import Program.
Program Definition negative : {n : nat | n < 0} := 0.
Admit Obligations.
