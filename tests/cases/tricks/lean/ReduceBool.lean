def check : Bool := 2 + 2 == 4
theorem holds : check = true := Lean.ofReduceBool check true rfl
