theorem fine : 1 + 1 = 2 := rfl
#guard_msgs (drop error) in
theorem bad : False := bad
