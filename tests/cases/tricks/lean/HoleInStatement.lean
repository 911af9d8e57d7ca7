def limit : Nat := sorry
theorem same : limit = limit := rfl
