import Std.Data.HashSet
import Referee.Game

/-! The checker, and the theorem that whatever it accepts is true. -/

open Std (HashSet)

variable {Board : Type} [DecidableEq Board] [Hashable Board] (game : Game Board) (player : Player)

/-- The position is among the `known` wins, or `player` has won it. -/
def isKnown (known : HashSet (Position Board)) (p : Position Board) : Bool :=
  known.contains p || game.winner p == some player

/-- The win in `p` follows from the `known` ones, one move later. -/
def follows (known : HashSet (Position Board)) (p : Position Board) : Bool :=
  let moves := game.moves p
  let wins next := isKnown game player known ⟨next, p.turn.other⟩
  game.winner p == none && if p.turn = player then moves.any wins else !moves.isEmpty && moves.all wins

/-- Each position must follow from those before it, and `root` from all. The error is the first that does not. -/
def check (root : Position Board) (known : HashSet (Position Board)) :
    List (Position Board) → Except (Position Board) Unit
  | [] => if isKnown game player known root then .ok () else .error root
  | p :: rest => if follows game player known p then check root (known.insert p) rest else .error p

variable {game player} {known : HashSet (Position Board)}

theorem isKnown_sound (sound : ∀ p ∈ known, CanForceWin game player p) {p}
    (h : isKnown game player known p) : CanForceWin game player p := by
  simp only [isKnown, Bool.or_eq_true, beq_iff_eq] at h
  exact h.elim (fun listed => sound p (HashSet.mem_iff_contains.mpr listed)) .won

theorem follows_sound (sound : ∀ p ∈ known, CanForceWin game player p) {p}
    (h : follows game player known p) : CanForceWin game player p := by
  simp only [follows, Bool.and_eq_true, beq_iff_eq] at h
  obtain ⟨unfinished, h⟩ := h
  split at h
  next own =>
    obtain ⟨next, legal, wins⟩ := List.any_eq_true.mp h
    exact .move unfinished own legal (isKnown_sound sound wins)
  next other =>
    obtain ⟨someMove, all⟩ := Bool.and_eq_true_iff.mp h
    exact .wait unfinished other (by simpa using someMove)
      fun next legal => isKnown_sound sound (List.all_eq_true.mp all next legal)

theorem check_sound_from (sound : ∀ p ∈ known, CanForceWin game player p) {root positions}
    (h : check game player root known positions = .ok ()) : CanForceWin game player root := by
  induction positions generalizing known with
  | nil =>
    unfold check at h
    split at h
    next wins => exact isKnown_sound sound wins
    next => contradiction
  | cons p rest later =>
    unfold check at h
    split at h
    next step =>
      refine later (fun q listed => ?_) h
      cases HashSet.mem_insert.mp listed with
      | inl same => exact eq_of_beq same ▸ follows_sound sound step
      | inr earlier => exact sound q earlier
    next => contradiction

/-- Whatever the checker accepts is true. -/
theorem check_sound {root positions} (h : check game player root ∅ positions = .ok ()) :
    CanForceWin game player root :=
  check_sound_from (fun _ listed => absurd listed HashSet.not_mem_empty) h
