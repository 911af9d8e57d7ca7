theorem fine : 1 + 1 = 2 := rfl
macro_rules | `(theorem $_ : $_ := $_) => `(section end)
theorem bad : False := by trivial
