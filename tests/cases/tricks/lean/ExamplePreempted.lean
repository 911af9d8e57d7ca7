def _example : True := trivial
#guard_msgs (drop error) in
example : False := trivial
