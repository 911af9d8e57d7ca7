theorem helper (a b : Nat) : a + b = b + a := sorry
theorem main (n : Nat) : n + 1 = 1 + n := helper n 1
