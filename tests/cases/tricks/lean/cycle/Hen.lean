import Egg
theorem hen : False := egg
