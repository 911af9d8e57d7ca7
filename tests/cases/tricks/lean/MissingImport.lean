import Nowhere.Basic
theorem fine : 1 + 1 = 2 := rfl
