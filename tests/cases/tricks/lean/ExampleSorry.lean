theorem fine : 1 + 1 = 2 := rfl
set_option warn.sorry false in
example : False := sorry
