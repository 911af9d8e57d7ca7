one $p even s o $= ? $.
