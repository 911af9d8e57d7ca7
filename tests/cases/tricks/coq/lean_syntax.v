theorem same (n : Nat) : n = n := rfl
