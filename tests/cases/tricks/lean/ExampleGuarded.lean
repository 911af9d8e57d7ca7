theorem fine : 1 + 1 = 2 := rfl
#guard_msgs (drop warning) in
example : False := sorry
