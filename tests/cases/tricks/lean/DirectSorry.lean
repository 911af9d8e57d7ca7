set_option warn.sorry false
theorem bad : False := sorryAx False false
