axiom Key : Type
axiom master : Key
noncomputable def keys : List Key := [master]
theorem fine : 1 = 1 := rfl
