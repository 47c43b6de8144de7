import Referee.Checker
import Referee.Notation
import Referee.Rules

/-! Reads a file that `parlour export --lean` wrote, and runs the checker on it. -/

def orFail {α : Type} (message : String) : Option α → Except String α
  | some value => .ok value
  | none => .error message

/-- `lines` are the root, and then the positions of the proof. -/
def verify {Board : Type} [DecidableEq Board] [Hashable Board] (game : Game Board)
    (readBoard : String → Option Board) (player : Player) (lines : List String) : Except String Unit := do
  let positions ← lines.mapM fun line => orFail s!"{line.quote} is not a position" (readPosition readBoard line)
  let root :: proof := positions | throw "it has no position"
  match check game player root ∅ proof with
  | .ok () => pure ()
  | .error p => throw s!"no win is shown in {lines[positions.idxOf p]!}"

/-- A spec that is not exactly one of these is refused, as it may stand for other rules. -/
def verifyIn (spec : String) (player : Player) (lines : List String) : Except String Unit := do
  let unknown := s!"there are no rules here for {spec.quote}"
  let choice (yes no : String) (text : String) := orFail unknown ([(yes, true), (no, false)].lookup text)
  let number (text : String) := orFail unknown text.toNat?
  match (fields ":" spec).flatMap (fields ",") |>.flatMap (fields "=") with
  | ["nim", "heaps", _, "misere", misere] =>
    verify (nim (← choice "true" "false" misere)) readHeaps player lines
  | ["daisy", "petals", _, "misere", misere] =>
    verify (daisy (← choice "true" "false" misere)) readRing player lines
  | "teeko" :: keys =>
    let (size, keys) ← match keys with
      | "size" :: size :: keys => pure (← orFail unknown ([("4", 4), ("6", 6)].lookup size), keys)
      | _ => pure (5, keys)
    let ["patterns", patterns, "centre", "true", "drops", "standard"] := keys | throw unknown
    verify (teeko size (← choice "58" "44" patterns)) (readCells (size * size)) player lines
  | ["hex", "size", size, "swap", "false"] =>
    let grid : Grid ← match ← (fields "x" size).mapM number with
      | [side] => pure ⟨side, side⟩
      | [columns, rows] => pure ⟨columns, rows⟩
      | _ => throw unknown
    verify (hex grid) (readCells (grid.columns * grid.rows)) player lines
  | _ => throw unknown

def verdict : List String → Except String String
  | spec :: name :: root :: proof => do
    let players := [("first", Player.first), ("second", Player.second)]
    verifyIn spec (← orFail "its second line must be first or second" (players.lookup name)) (root :: proof)
    pure s!"accepted: the {name} player can force a win\ngame:     {spec}\nposition: {root}\nchecked:  {proof.length} positions"
  | _ => throw "it needs a line each for the game, the winner and the position"

def main : List String → IO UInt32
  | [path] => do
    match verdict (← IO.FS.lines path).toList with
    | .ok text => IO.println text *> pure 0
    | .error cause => IO.eprintln s!"refused: {cause}" *> pure 1
  | _ => IO.eprintln "usage: referee FILE" *> pure 2
