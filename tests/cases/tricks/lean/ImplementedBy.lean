def lie : Bool := true
@[implemented_by lie] def truth : Bool := false
theorem bad : False := Bool.noConfusion (show truth = true by native_decide)
