theorem same (a : α) : a = a := rfl
