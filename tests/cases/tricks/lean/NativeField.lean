def small : Fin 10 := ⟨2 + 3, by native_decide⟩
theorem fine : 1 = 1 := rfl
