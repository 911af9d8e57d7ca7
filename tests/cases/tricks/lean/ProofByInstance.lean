instance : Nonempty (Fin 3) := ⟨0⟩
