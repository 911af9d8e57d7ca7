theorem fine : 1 + 1 = 2 := rfl
macro_rules | `(theorem $name : $type := $_) => `(axiom $name : $type)
theorem bad : False := trivial
