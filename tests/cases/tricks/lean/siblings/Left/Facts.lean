import Left.Basic
import Right.Basic
theorem agree : left = right := rfl
