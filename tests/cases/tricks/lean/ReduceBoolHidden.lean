def check : Bool := 2 + 2 == 4
noncomputable def run : Bool := Lean.reduceBool check
theorem holds : run = true := rfl
