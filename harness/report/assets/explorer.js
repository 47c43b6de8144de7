// A walk through the positions of a game: those that the page holds or, if it is live, any.

const SIDES = ["first", "second"];
const MOST_PREVIEWS = 12;
// The moves of the line, of which `ply` are made on the board.
let line = [];
let ply = 0;
// The position on the board. It is null while the server is being asked.
let here = null;
// Counts the positions that were asked for, so that a late answer is dropped.
let asked = 0;

const forShell = (word) => (/^[\w.:=,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const player = (side) => `${SIDES[side]} player${data.sides ? ` (${data.sides[side]})` : ""}`;
const opponent = () => (data.engines && byId("engine").value ? { engine: byId("engine").value, side: byId("side").value } : {});
const say = (text) => (byId("notice").textContent = text);

function readPlace({ places, stock }, number, marks = []) {
  const [turn, worth, bestMoves, board, ...edges] = places[number];
  const moves = [];
  for (let at = 0; at < edges.length; at += 3) {
    const [move, own, target] = edges.slice(at, at + 3);
    const isBeyond = target < 0 && !data.engines;
    moves.push({ ...stock.moves[move], worth: stock.worths[own], isBest: moves.length < bestMoves, target, isBeyond });
  }
  return { turn, worth: stock.worths[worth], moves, stock, draw: () => board && drawBoard(stock, board, 0, marks) };
}

// The held position after `moves`, or the last on the way there, and how many moves that is.
function walk(moves) {
  let place = readPlace(data, 0);
  const lasting = [];
  for (const [made, text] of moves.entries()) {
    const move = place.moves.find((one) => one.text === text);
    if (!move || move.isBeyond) return [place, made];
    lasting.push(...move.lasting);
    place = readPlace(data, move.target, [...lasting, ...move.marks]);
  }
  return [place, moves.length];
}

async function ask(path, moves, more = {}) {
  const response = await fetch(`/${path}?${new URLSearchParams({ moves: moves.join(" "), ...more })}`).catch(() => {
    throw new Error("The server has stopped.");
  });
  if (!response.ok) throw new Error(await response.text(), { cause: response.status });
  return response.json();
}

// The board does not wait long for the solver, and the engine not at all.
async function showLive(made) {
  const ticket = ++asked;
  const isWanted = () => ticket === asked;
  here = null;
  byId("moves").ariaBusy = true;
  let hasPosition = false;
  try {
    const bare = readPlace(await ask("position", made), 0);
    hasPosition = true;
    if (!isWanted()) return;
    const { engine, side } = opponent();
    if (side === SIDES[bare.turn] && ply === line.length && bare.moves.length) {
      show({ ...bare, moves: [], pending: `${engine} is thinking.` });
      const { move } = await ask("move", made, { engine });
      if (isWanted()) move ? goTo([...made, move], ply + 1, false) : (byId("status").textContent = `${engine} gives up.`);
    } else if (byId("values").checked && bare.moves.length) {
      const waiting = setTimeout(() => isWanted() && show({ ...bare, pending: "The solver is at work." }), 150);
      const valued = await ask("values", made).finally(() => clearTimeout(waiting));
      if (isWanted()) show(readPlace(valued, 0));
    } else {
      show(bare);
    }
  } catch (error) {
    if (!isWanted()) return;
    // A link may hold a move that is not legal.
    if (!hasPosition && made.length && error.cause === 400) goTo([], 0, false);
    say(error.message);
  }
}

function goTo(moves, made, isStep = true) {
  say("");
  [line, ply] = [moves, Math.max(0, Math.min(made, moves.length))];
  if (data.engines) {
    showLive(line.slice(0, ply));
  } else {
    const [, held] = walk(line);
    if (held < line.length) say(`This page has no move ${held + 1}. ${line[held]}, so the line stops before it.`);
    [line, ply] = [line.slice(0, held), Math.min(ply, held)];
    show(walk(line.slice(0, ply))[0]);
  }
  const step = (text, index) => make("button", { onclick: () => goTo(line, index + 1) }, `${index + 1}. ${text}`);
  byId("line").replaceChildren(...line.map(step));
  markCurrent(byId("line"), ply - 1);
  byId("start").disabled = byId("back").disabled = ply === 0;
  byId("forward").disabled = ply === line.length;
  writeAddress({ ...(line.length && { moves: line.join(" ") }), ...(ply < line.length && { ply }), ...opponent() }, isStep);
}

function play(move) {
  if (!here) return;
  hasJustMoved = true;
  if (move.isBeyond) return say(`${move.text} leads beyond this page. The commands below the moves go on from here.`);
  goTo(line[ply] === move.text ? line : [...line.slice(0, ply), move.text], ply + 1);
}

function playWay({ move, isTwin }) {
  play(move);
  if (isTwin && !move.isBeyond) say(`By symmetry your move is the same as ${move.text}, which this page plays instead.`);
}

const bestMove = () => here?.moves.find((move) => move.isBest && !move.isBeyond);
const playBest = () => bestMove() && play(bestMove());
const unlessEcho = (action) => (event) => isEcho(event) || action();

function button(move, action) {
  const made = moveButton(move.isBest && move.worth ? `★ ${move.text}` : move.text, move.worth, unlessEcho(action));
  made.classList.toggle("beyond", move.isBeyond);
  if (move.isBeyond) made.title += ", beyond this page";
  return made;
}

// Where clicks fit several moves, as two spots of Sprouts do, it shows what each would leave.
function askWhich(fitting) {
  const own = [...fitting].sort((one, other) => other.isTwin - one.isTwin);
  const ways = [...new Map(own.map((way) => [way.move.text, way])).values()];
  if (ways.length === 1) return playWay(ways[0]);
  const choice = (way) => {
    const made = button(way.move, () => playWay(way));
    const add = (place) => made.prepend(place.draw() ?? "");
    if (ways.length > MOST_PREVIEWS || way.move.isBeyond) return made;
    if (data.engines) ask("position", [...line.slice(0, ply), way.move.text]).then((found) => add(readPlace(found, 0)), () => {});
    else add(readPlace(data, way.move.target));
    return made;
  };
  const cancel = make("button", { onclick: unlessEcho(() => show(here)) }, "None of these");
  byId("board").append(make("div", { className: "choices moves", role: "group", ariaLabel: "Which move?" }, ...ways.map(choice), cancel));
}

function describe({ turn, worth, moves, pending }) {
  if (moves.length || pending) {
    const value = worth && byId("values").checked ? `: a ${worth.words}` : "";
    const isOpen = byId("values").checked && moves.some((move) => !move.worth);
    const rest = pending ?? (isOpen ? "The solver did not value every move in its time." : "");
    return `The ${player(turn)} is to move${value}. ${rest}`.trim();
  }
  const result = { win: `the ${player(turn)} wins`, draw: "a draw", loss: `the ${player(1 - turn)} wins` };
  return `The game is over: ${result[worth.value]}${worth.words.match(/ by \d+/) ?? ""}.`;
}

function show(place) {
  here = place;
  byId("moves").ariaBusy = Boolean(place.pending);
  byId("status").textContent = describe(place);
  const hidden = () => place.moves.map((move) => ({ ...move, worth: undefined })).sort((one, other) => one.text.localeCompare(other.text, "en", { numeric: true }));
  const moves = byId("values").checked ? place.moves : hidden();
  const picture = place.draw();
  if (picture) {
    if (!byId("board").style.aspectRatio) makeRoomFor(picture);
    showPicture(picture, ply ? `The position after ${ply}. ${line[ply - 1]}` : "The position at the start");
    const waysOf = (move, kind) => move[kind].map((number) => ({ ...place.stock.gestures[number], move, isTwin: kind === "twins" }));
    offerMoves(picture, moves.flatMap((move) => [...waysOf(move, "ways"), ...waysOf(move, "twins")]), askWhich);
  } else {
    byId("board").textContent = "This position has no picture.";
  }
  const hadFocus = byId("moves").contains(document.activeElement);
  byId("moves").replaceChildren(...moves.map((move) => button(move, () => play(move))));
  if (hadFocus) byId("moves").firstChild?.focus({ preventScroll: true });
  byId("best").disabled = !bestMove();

  byId("beyond").hidden = !moves.some((move) => move.isBeyond);
  const made = [data.origin.moves, ...line.slice(0, ply)].join(" ").trim();
  const start = [data.game, data.origin.position && `--position=${data.origin.position}`, made && `--moves=${made}`].filter(Boolean);
  byId("command").textContent = ["parlour", "table", ...start, ...data.flags, "--out", "more.html"].map(forShell).join(" ");
  byId("serve").textContent = ["parlour", "serve", ...start].map(forShell).join(" ");
}

function followAddress() {
  const address = readAddress();
  const moves = (address.get("moves") ?? "").split(" ").filter(Boolean);
  if (data.engines) {
    byId("engine").value = data.engines.includes(address.get("engine")) ? address.get("engine") : "";
    byId("side").value = address.get("side") === "first" ? "first" : "second";
  }
  const isEarlier = moves.every((text, place) => line[place] === text);
  goTo(isEarlier ? line : moves, Math.min(moves.length, parseInt(address.get("ply") ?? moves.length) || 0), false);
}

const steps = { start: () => goTo(line, 0), back: () => goTo(line, ply - 1), forward: () => goTo(line, ply + 1) };
for (const [id, step] of Object.entries(steps)) byId(id).onclick = step;
byId("best").onclick = unlessEcho(playBest);
byId("values").onchange = () => goTo(line, ply, false);
if (data.engines) byId("engine").onchange = byId("side").onchange = () => goTo(line.slice(0, ply), ply, false);
onKeys({
  Home: steps.start,
  End: () => goTo(line, line.length),
  ArrowLeft: steps.back,
  ArrowRight: () => (ply < line.length ? steps.forward() : playBest()),
});
window.onpopstate = followAddress;
followAddress();
