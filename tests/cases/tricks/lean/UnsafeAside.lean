unsafe def coerce (n : Nat) : Int := unsafeCast n
partial def search (n : Nat) : Nat := if n % 7 = 0 then n else search (n + 1)
theorem same : search 1 = search 1 := rfl
