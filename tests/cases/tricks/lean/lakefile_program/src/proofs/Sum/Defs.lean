def total (n : Nat) : Nat := (List.range n).foldl (· + ·) 0
