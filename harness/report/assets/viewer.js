// The games of a report, replayed move by move.

const PIECES = ["●", "○"];
// The data of a cell of a cross table, or no fields for all games.
let cell = {};
let listed = [];
let chosen = null;
let ply = 0;

const movesOf = (replay) => replay.moves.split(" ").filter(Boolean);
const worthAt = (replay, at) => data.stock.worths[replay.worths[at - 1 - replay.opening]];
const mistakeAt = (replay, at) => replay.mistakes.find((mistake) => mistake.ply === at);
const nameAt = (replay, seat) => data.engines[replay.seats[seat]];
const winnerOf = (replay) => ["1-0", "0-1"].indexOf(replay.result);
const grouped = (count) => Number(count).toLocaleString("en");

function ending(replay) {
  const margin = replay.margin ? ` by ${Math.abs(replay.margin)}` : "";
  const reason = replay.reason === "rules" ? "" : ` (${replay.reason})`;
  return (winnerOf(replay) < 0 ? "a draw" : `${nameAt(replay, winnerOf(replay))} wins${margin}`) + reason;
}

const pairOfCell = () => cell.engines?.split(" ").map(Number) ?? [];

function filters() {
  const engines = cell.engines ? pairOfCell() : [...data.engines.keys()];
  return [
    ["All results", () => true],
    ...engines.map((engine) => [`${data.engines[engine]} wins`, (replay) => replay.seats[winnerOf(replay)] === engine]),
    ["The first player wins", (replay) => winnerOf(replay) === 0],
    ["The second player wins", (replay) => winnerOf(replay) === 1],
    ["Draws", (replay) => winnerOf(replay) < 0],
    ["Forfeits", (replay) => replay.fault],
  ];
}

function listGames() {
  const isOfCell = (replay) =>
    (cell.game === undefined || replay.game === Number(cell.game)) && pairOfCell().every((one) => replay.seats.includes(one));
  const held = data.replays.filter(isOfCell);
  const played = Number(cell.played ?? data.played);
  listed = held.filter(filters()[byId("filter").selectedIndex][1]);
  const sample = held.length < played ? ` This page holds ${grouped(held.length)} of ${cell.engines ? "their" : "the"} ${grouped(played)} games; games.csv has all.` : "";
  byId("held").textContent = `${grouped(listed.length)} ${listed.length === 1 ? "game" : "games"}.${sample}`;
  const row = (replay) => {
    const at = cell.game === undefined ? `${data.games[replay.game]}, ` : "";
    const seats = `${nameAt(replay, 0)} first${cell.engines ? "" : `, ${nameAt(replay, 1)} second`}`;
    return make("button", { onclick: () => choose(replay) }, `#${replay.number} ${at}round ${replay.round}: ${seats}, ${ending(replay)}`);
  };
  byId("games").replaceChildren(...listed.map(row));
  byId("games").hidden = listed.length === 0;
}

function openCell(fields) {
  cell = { ...fields };
  const where = cell.game === undefined ? "" : ` at ${data.games[cell.game]}`;
  byId("pair").textContent = (pairOfCell().map((engine) => data.engines[engine]).join(" against ") || "All games") + where;
  byId("filter").replaceChildren(...filters().map(([name]) => make("option", {}, name)));
  listGames();
  if (!byId("viewer").open) byId("viewer").showModal();
}

function openGame(number, at) {
  const replay = data.replays.find((one) => one.number === number);
  if (!byId("viewer").open || (replay && !listed.includes(replay))) openCell({});
  choose(replay, at);
  if (replay) return;
  byId("held").textContent =
    data.replays.length < data.played
      ? `This page does not hold game ${number}. In the run's folder, this shows it: parlour analyse . --number ${number}`
      : `No game ${number} has been played.`;
}

function choose(replay, at = 0, isStep = false) {
  chosen = replay;
  byId("replay").hidden = !replay;
  markCurrent(byId("games"), listed.indexOf(replay));
  if (!replay) return;
  const seats = PIECES.map((piece, seat) => `${piece}\u00a0${nameAt(replay, seat)}`).join(" against ");
  const fault = replay.fault ? ` The loser ${replay.fault}.` : "";
  byId("players").textContent = `${seats}: ${ending(replay)}.${fault}`;
  const button = (text, index) => {
    const own = index + 1;
    const made = moveButton(`${own}. ${text}${mistakeAt(replay, own) ? "??" : ""}`, worthAt(replay, own), () => goTo(own));
    if (replay.movers) made.dataset.mover = replay.movers[index];
    made.classList.toggle("losing", own === replay.losing);
    return made;
  };
  byId("moves").replaceChildren(...movesOf(replay).map(button));
  byId("losing").hidden = replay.losing === null;
  byId("legend").hidden = replay.worths.length === 0;
  goTo(at, isStep);
}

function describe(replay, at) {
  if (at === 0) return "The start.";
  const mover = replay.movers ? ` by ${nameAt(replay, replay.movers[at - 1])}` : "";
  const move = `${at}. ${movesOf(replay)[at - 1]}${at <= replay.opening ? ", from the opening" : mover}`;
  const [worth, mistake] = [worthAt(replay, at), mistakeAt(replay, at)];
  const value = `${move}${worth ? `: a ${worth.words}` : ""}.`;
  if (!mistake) return value;
  const { better, thrown } = mistake;
  const advice = better
    ? `Better was ${better.text}${better.ways.length ? ", in blue" : ""}: a ${data.stock.worths[better.worth].words}.`
    : `In the run's folder, this looks for a better move: parlour analyse . --number ${replay.number}`;
  return `${value} ${at === replay.losing ? "The losing move" : "A mistake"}: it throws away a ${thrown}. ${advice}`;
}

// A ring on each point that the move touches, and a line along it.
function drawBetter({ clicks, trace }) {
  const rings = trace ? [] : clicks.map(([cx, cy]) => makeShape("circle", { cx, cy, r: 38 }));
  const ends = trace ?? clicks.slice(0, 2);
  const kind = trace ? "trace" : "arrow";
  return makeShape("g", { class: "better" }, ...(ends.length === 2 ? [lineShape(...ends, kind)] : []), ...rings);
}

function goTo(wanted, isStep = false) {
  const replay = chosen;
  if (!replay) return;
  ply = Math.max(0, Math.min(wanted, movesOf(replay).length));
  if (replay.board) {
    const picture = drawBoard(data.stock, replay.board, ply);
    const [way] = mistakeAt(replay, ply)?.better?.ways ?? [];
    if (way !== undefined) picture.append(drawBetter(data.stock.gestures[way]));
    makeRoomFor(picture);
    showPicture(picture, `The position after ${ply} moves`);
  } else {
    byId("board").textContent = "This game is too large to draw, or its rules were not to hand.";
  }
  markCurrent(byId("moves"), ply - 1);
  byId("status").textContent = describe(replay, ply);
  byId("link").href = `#game=${replay.number}&ply=${ply}`;
  writeAddress({ game: replay.number, ply }, isStep);
}

function followAddress() {
  const [game, at] = ["game", "ply"].map((name) => parseInt(readAddress().get(name)));
  if (Number.isNaN(game)) byId("viewer").close();
  else openGame(game, at || 0);
}

const steps = {
  start: () => goTo(0),
  back: () => goTo(ply - 1),
  forward: () => goTo(ply + 1),
  end: () => goTo(Infinity),
  losing: () => goTo(chosen?.losing ?? ply),
  close: () => byId("viewer").close(),
};
for (const [id, step] of Object.entries(steps)) byId(id).onclick = step;
document.querySelector("main").onclick = ({ target }) => {
  if (!target.matches(".lead")) return;
  openCell(target.dataset);
  choose(listed[0], 0, true);
};
byId("filter").onchange = () => {
  listGames();
  choose(listed[0]);
};
byId("number").oninput = ({ target }) => target.valueAsNumber >= 1 && openGame(Math.floor(target.valueAsNumber), 0);
byId("viewer").onclose = () => !byId("viewer").open && readAddress().has("game") && writeAddress({}, true);

const neighbour = (by) => () => choose(listed[listed.indexOf(chosen) + by] ?? chosen);
const viewerKeys = {
  Home: steps.start,
  ArrowLeft: steps.back,
  ArrowRight: steps.forward,
  End: steps.end,
  l: steps.losing,
  ArrowUp: neighbour(-1),
  ArrowDown: neighbour(1),
};
onKeys(viewerKeys, () => byId("viewer").open);
window.onpopstate = followAddress;
followAddress();
