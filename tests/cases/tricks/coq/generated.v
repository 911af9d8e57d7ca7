Require Import FunInd.
Inductive light := Red | Green.
Scheme Equality for light.
Record bounded := { value : nat; small : value < 3 }.
Function half n := match n with S (S k) => S (half k) | _ => 0 end.
Example three := 3.
