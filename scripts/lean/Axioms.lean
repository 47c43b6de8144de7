import Referee.Checker

#check check_sound
#print axioms check_sound
