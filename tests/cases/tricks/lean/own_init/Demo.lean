theorem bad : False := propext
