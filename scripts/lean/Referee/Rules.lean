import Referee.Game

/-! The rules of Nim, Daisy, Teeko and Hex. -/

/-- A game that ends when there is no move. Who made the last one wins or, in misere play, loses. -/
def lastMove {Board : Type} (misere : Bool) (moves : Board → List Board) : Game Board where
  moves p := moves p.board
  winner p := if (moves p.board).isEmpty then some (if misere then p.turn else p.turn.other) else none

/-- A board is the sizes of the heaps. A move makes one smaller. -/
def nim (misere : Bool) : Game (List Nat) := lastMove misere fun heaps =>
  heaps.zipIdx.flatMap fun (size, heap) => (List.range size).map (heaps.set heap)

/-- A board says of each place in the ring whether it has a petal. A move takes one, or two neighbours. -/
def daisy (misere : Bool) : Game (List Bool) := lastMove misere fun ring =>
  let has place := ring[place]? == some true
  (List.range ring.length).filter has |>.flatMap fun place =>
    let next := (place + 1) % ring.length
    let taken := ring.set place false
    if has next then [taken, taken.set next false] else [taken]

/-- The owner of each cell, row by row. -/
abbrev Cells := Array (Option Player)

/-- A column and a row, from 0. -/
abbrev Point := Int × Int

structure Grid where
  columns : Nat
  rows : Nat

namespace Grid

def cells (grid : Grid) : List Nat := List.range (grid.columns * grid.rows)

def point (grid : Grid) (cell : Nat) : Point := (cell % grid.columns, cell / grid.columns)

/-- The cell that lies so far from `cell`, if it is on the board. -/
def shift (grid : Grid) (cell : Nat) (offset : Point) : Option Nat :=
  let (x, y) := ((grid.point cell).1 + offset.1, (grid.point cell).2 + offset.2)
  if 0 ≤ x ∧ x < grid.columns ∧ 0 ≤ y ∧ y < grid.rows then some (y * grid.columns + x).toNat else none

/-- The cells with this owner; with `none`, the empty ones. -/
def owned (grid : Grid) (board : Cells) (owner : Option Player) : List Nat :=
  grid.cells.filter fun cell => board[cell]? == some owner

/-- The board after each way for the mover to add a piece. -/
def drops (grid : Grid) (p : Position Cells) : List Cells :=
  (grid.owned p.board none).map fun cell => p.board.set! cell (some p.turn)

end Grid

/-- Four in a line, or the corners of an upright square whose side is at most `side`. -/
def teekoShapes (side : Nat) : List (List Point) :=
  let line : Point → List Point := fun (x, y) => [(0, 0), (x, y), (2 * x, 2 * y), (3 * x, 3 * y)]
  let square (k : Nat) : List Point := [(0, 0), (k, 0), (0, k), (k, k)]
  [(1, 0), (0, 1), (1, 1), (-1, 1)].map line ++ (List.range' 1 side).map square

/-- Each side drops four pieces, and then slides one a king's step to an empty cell. A shape wins: in the
advanced game, a square of any size. -/
def teeko (size : Nat) (advanced : Bool) : Game Cells :=
  let grid : Grid := ⟨size, size⟩
  let patterns := grid.cells.flatMap fun cell =>
    (teekoShapes (if advanced then size else 1)).filterMap (·.mapM (grid.shift cell))
  let kingSteps : List Point := [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)]
  { winner p := [p.turn.other, p.turn].find? fun player =>
      patterns.any (·.all fun cell => p.board[cell]? == some (some player))
    moves p :=
      let pieces := grid.owned p.board (some p.turn)
      if pieces.length < 4 then grid.drops p else
        pieces.flatMap fun source =>
          (kingSteps.filterMap (grid.shift source)).filter (p.board[·]? == some none) |>.map fun target =>
            (p.board.set! source none).set! target (some p.turn) }

/-- Whether a chain of the `stones` leads from one of the `reached` cells to a `goal`, in at most `steps`. -/
def leads (grid : Grid) (goal : Nat → Bool) (stones reached : List Nat) : (steps : Nat) → Bool
  | 0 => reached.any goal
  | steps + 1 =>
    let neighbours : List Point := [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]
    let touched := reached.flatMap fun cell => neighbours.filterMap (grid.shift cell)
    let (next, others) := stones.partition touched.contains
    reached.any goal || leads grid goal others next steps

/-- The first player joins top to bottom, and the second left to right. There is no swap. -/
def hex (grid : Grid) : Game Cells where
  moves := grid.drops
  winner p := [p.turn.other, p.turn].find? fun player =>
    let progress cell := if player = .first then (grid.point cell).2 else (grid.point cell).1
    let length := if player = .first then grid.rows else grid.columns
    let (start, others) := (grid.owned p.board (some player)).partition (progress · == 0)
    leads grid (progress · + 1 == length) others start others.length
