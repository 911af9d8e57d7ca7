-- café
import Init.Core

theorem fine : 1 + 1 = 2 := by
  rfl
example : True := trivial
#exit
