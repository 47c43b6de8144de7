import Referee.Game

/-! Positions as Parlour writes them. -/

def fields (separator : String) (text : String) : List String := text.splitOn separator

/-- `:o` at the end says that the second player is to move. -/
def readPosition {Board : Type} (readBoard : String → Option Board) (text : String) : Option (Position Board) :=
  match fields ":" text with
  | [board] | [board, "x"] => (readBoard board).map (⟨·, .first⟩)
  | [board, "o"] => (readBoard board).map (⟨·, .second⟩)
  | _ => none

/-- Such as `3-4-5`. -/
def readHeaps (text : String) : Option (List Nat) := (fields "-" text).mapM String.toNat?

/-- Such as `xx.x`. -/
def readRing (text : String) : Option (List Bool) := text.toList.mapM fun
  | 'x' => some true
  | '.' => some false
  | _ => none

/-- Such as `x..o`, where `x` is the first player's. -/
def readCells (count : Nat) (text : String) : Option (Array (Option Player)) := do
  guard (text.length = count)
  text.toList.toArray.mapM fun
    | 'x' => some (some .first)
    | 'o' => some (some .second)
    | '.' => some none
    | _ => none
