// The games behind a cell of a cross table, replayed move by move.

const PIECES = ["●", "○"];
let listed = [];
let chosen = 0;
let ply = 0;

const movesOf = (replay) => replay.moves.split(" ").filter(Boolean);
const worthAt = (replay, at) => data.stock.worths[replay.worths[at - 1 - replay.opening]];
const thrownAt = (replay, at) => replay.mistakes.find(([mistake]) => mistake === at)?.[1];
const nameAt = (replay, seat) => data.engines[replay.seats[seat]];

function ending(replay) {
  const winner = ["1-0", "0-1"].indexOf(replay.result);
  const margin = replay.margin ? ` by ${Math.abs(replay.margin)}` : "";
  const reason = replay.reason === "rules" ? "" : ` (${replay.reason})`;
  return (winner < 0 ? "a draw" : `${nameAt(replay, winner)} wins${margin}`) + reason;
}

function openCell({ game, engines, played }) {
  const pair = engines.split(" ").map(Number);
  const isOfCell = (replay) =>
    (game === undefined || replay.game === Number(game)) && pair.every((one) => replay.seats.includes(one));
  listed = data.replays.filter(isOfCell);
  const where = game === undefined ? "" : ` at ${data.games[game]}`;
  byId("pair").textContent = pair.map((engine) => data.engines[engine]).join(" against ") + where;
  byId("held").textContent =
    listed.length === Number(played)
      ? "All their games:"
      : `This page holds ${listed.length.toLocaleString("en")} of their ${Number(played).toLocaleString("en")} games; games.csv has all.`;
  const row = (replay, place) => {
    const at = game === undefined ? `${data.games[replay.game]}, ` : "";
    const text = `${at}round ${replay.round}: ${nameAt(replay, 0)} first, ${ending(replay)}`;
    return make("button", { onclick: () => choose(place) }, `#${replay.number} ${text}`);
  };
  byId("games").replaceChildren(...listed.map(row));
  byId("games").hidden = byId("replay").hidden = listed.length === 0;
  byId("viewer").showModal();
  choose(0);
}

// Marks one child of a list, and scrolls the list alone to show it.
function markCurrent(list, place) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const child = list.children[place];
  child?.setAttribute("aria-current", "true");
  const top = child ? child.offsetTop : 0;
  if (top < list.scrollTop || top + child?.offsetHeight > list.scrollTop + list.clientHeight) {
    list.scrollTop = top - list.clientHeight / 2;
  }
}

function choose(place) {
  const replay = listed[place];
  if (!replay) return;
  chosen = place;
  markCurrent(byId("games"), place);
  const seats = PIECES.map((piece, seat) => `${piece}\u00a0${nameAt(replay, seat)}`).join(" against ");
  const fault = replay.fault ? ` The loser ${replay.fault}.` : "";
  byId("players").textContent = `${seats}: ${ending(replay)}.${fault}`;
  const button = (text, index) => {
    const at = index + 1;
    const sign = at === replay.losing ? "??" : thrownAt(replay, at) ? "?" : "";
    const made = moveButton(`${at}. ${text}${sign}`, worthAt(replay, at), () => goTo(at));
    if (replay.movers) made.dataset.mover = replay.movers[index];
    made.classList.toggle("losing", at === replay.losing);
    return made;
  };
  byId("moves").replaceChildren(...movesOf(replay).map(button));
  byId("losing").hidden = replay.losing === null;
  byId("legend").hidden = replay.worths.length === 0;
  goTo(0);
}

function describe(replay, at) {
  if (at === 0) return "The start.";
  const mover = replay.movers ? ` by ${nameAt(replay, replay.movers[at - 1])}` : "";
  const move = `${at}. ${movesOf(replay)[at - 1]}${at <= replay.opening ? ", from the opening" : mover}`;
  const [worth, thrown] = [worthAt(replay, at), thrownAt(replay, at)];
  const verdict = at === replay.losing ? "The losing move" : "A mistake";
  return `${move}${worth ? `: a ${worth.words}` : ""}.${thrown ? ` ${verdict}: it throws away a ${thrown}.` : ""}`;
}

function goTo(wanted) {
  const replay = listed[chosen];
  if (!replay) return;
  ply = Math.max(0, Math.min(wanted, movesOf(replay).length));
  if (replay.board) {
    showBoard(replay.board, ply, `The position after ${ply} moves`);
  } else {
    byId("board").textContent = "This game is too large to draw, or its rules were not to hand.";
  }
  markCurrent(byId("moves"), ply - 1);
  byId("status").textContent = describe(replay, ply);
}

const steps = {
  start: () => goTo(0),
  back: () => goTo(ply - 1),
  forward: () => goTo(ply + 1),
  end: () => goTo(Infinity),
  losing: () => goTo(listed[chosen]?.losing ?? ply),
  close: () => byId("viewer").close(),
};
for (const [id, step] of Object.entries(steps)) byId(id).onclick = step;
for (const cell of document.querySelectorAll(".lead")) cell.onclick = () => openCell(cell.dataset);

const viewerKeys = {
  Home: steps.start,
  ArrowLeft: steps.back,
  ArrowRight: steps.forward,
  End: steps.end,
  l: steps.losing,
  ArrowUp: () => choose(chosen - 1),
  ArrowDown: () => choose(chosen + 1),
};
onKeys(viewerKeys, () => byId("viewer").open);
