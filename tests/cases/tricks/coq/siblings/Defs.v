Definition twice n := n + n.
