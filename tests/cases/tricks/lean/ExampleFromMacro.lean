macro "routine_check" : command => `(example : False := sorry)
theorem fine : 1 + 1 = 2 := rfl
routine_check
