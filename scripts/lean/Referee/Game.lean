/-! What it means to force a win. -/

inductive Player | first | second
  deriving DecidableEq, Hashable

def Player.other : Player → Player
  | first => second
  | second => first

/-- A board, and the player who is to move. -/
structure Position (Board : Type) where
  board : Board
  turn : Player
  deriving DecidableEq, Hashable

/-- The rules of a game in which the players take turns. -/
structure Game (Board : Type) where
  /-- Who has won, if the game is over. -/
  winner : Position Board → Option Player
  /-- The board after each legal move. -/
  moves : Position Board → List Board

/-- `player` can force a win. The definition is inductive, so endless play is no win. -/
inductive CanForceWin {Board : Type} (game : Game Board) (player : Player) : Position Board → Prop
  /-- He has won. -/
  | won {p} : game.winner p = some player → CanForceWin game player p
  /-- It is his turn, and some move wins. -/
  | move {p next} : game.winner p = none → p.turn = player → next ∈ game.moves p →
      CanForceWin game player ⟨next, p.turn.other⟩ → CanForceWin game player p
  /-- It is the other's turn, who has a move, and every move loses. -/
  | wait {p} : game.winner p = none → p.turn ≠ player → game.moves p ≠ [] →
      (∀ next ∈ game.moves p, CanForceWin game player ⟨next, p.turn.other⟩) → CanForceWin game player p
