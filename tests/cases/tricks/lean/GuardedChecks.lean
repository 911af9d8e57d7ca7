/-- info: 2 -/
#guard_msgs in
#eval 1 + 1

#guard_msgs (drop error) in
#check (rfl : 1 = 2)

#guard_msgs in
theorem fine : 1 + 1 = 2 := rfl
