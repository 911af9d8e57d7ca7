import Hen
theorem egg : False := hen
