module
import Demo.Tactic
import all Demo.Defs

theorem triple_two : triple 2 = 6 := by counted_rfl
