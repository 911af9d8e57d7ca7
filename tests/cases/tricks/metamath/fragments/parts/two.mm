two $p even s s o $= num-o even-o ss $.
