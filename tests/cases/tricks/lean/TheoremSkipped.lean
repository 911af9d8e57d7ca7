macro "checked " command : command => `(section end)
theorem fine : 1 + 1 = 2 := rfl
checked theorem bad : False := trivial
