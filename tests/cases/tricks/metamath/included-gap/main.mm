$[ base.mm $]
three $p even s s s o $= num-o num-s one ss $.
