// A walk through the positions of a solved game.

const SIDES = ["first", "second"];
const centres = new Map(data.cells.map(([name, x, y]) => [name, { x, y }]));
// The moves made, each with the place that it led to.
const line = [];

const here = () => data.places[line.at(-1)?.place ?? 0];
const forShell = (word) => (/^[\w.:=,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function play(text, place) {
  if (place === null) return;
  line.push({ text, place });
  show();
}

function backTo(length) {
  line.length = Math.max(0, length);
  show();
}

function bestMove() {
  return here().moves.find(([, , isBest, place]) => isBest && place !== null);
}

function playBest() {
  const best = bestMove();
  if (best) play(best[0], best[3]);
}

function badge(text, worth, place) {
  const { x, y } = centres.get(text);
  const size = Math.min(30, 105 / worth.short.length);
  const shape = makeShape(
    "g",
    { class: `badge ${worth.value}${place === null ? " beyond" : ""}` },
    makeShape("title", {}, `${text}: ${worth.words}`),
    makeShape("circle", { cx: x, cy: y, r: 42 }),
    makeShape("text", { x, y: y - 16, "font-size": 19 }, text),
    makeShape("text", { x, y: y + 19, "font-size": size, "font-weight": "bold" }, worth.short),
  );
  shape.onclick = () => play(text, place);
  return shape;
}

// A position that names no side is read with the first player to move.
function flagsFor(position, turn) {
  if (!data.origin || turn === 0) return [`--position=${position}`];
  const moves = [data.origin.moves, ...line.map(({ text }) => text)].join(" ").trim();
  return [...(data.origin.position ? [`--position=${data.origin.position}`] : []), `--moves=${moves}`];
}

function show() {
  const { position, turn, worth, moves, board } = here();
  const truth = data.stock.worths[worth];
  const result = { win: `the ${SIDES[turn]} player wins`, draw: "a draw", loss: `the ${SIDES[1 - turn]} player wins` };
  byId("status").textContent = moves.length
    ? `The ${SIDES[turn]} player is to move: a ${truth.words}.`
    : `The game is over: ${result[truth.value]}${truth.words.match(/ by \d+/) ?? ""}.`;

  const picture = board && showBoard(board, 0, `The position ${position}`);
  if (!picture) byId("board").textContent = position;
  const buttons = moves.map(([text, number, isBest, place]) => {
    const worth = data.stock.worths[number];
    if (centres.has(text)) picture?.append(badge(text, worth, place));
    const button = moveButton(isBest ? `★ ${text}` : text, worth, () => play(text, place));
    button.classList.toggle("beyond", place === null);
    button.ariaDisabled = place === null;
    return button;
  });
  const hadFocus = byId("moves").contains(document.activeElement);
  byId("moves").replaceChildren(...buttons);
  if (hadFocus) buttons[0]?.focus({ preventScroll: true });

  const step = ({ text }, index) => make("button", { onclick: () => backTo(index + 1) }, `${index + 1}. ${text}`);
  byId("line").replaceChildren(...line.map(step));
  byId("start").disabled = byId("back").disabled = line.length === 0;
  byId("best").disabled = !bestMove();
  byId("beyond").hidden = moves.every(([, , , place]) => place !== null);
  byId("command").textContent = [...data.command, ...flagsFor(position, turn), "--out", "more.html"].map(forShell).join(" ");
}

byId("start").onclick = () => backTo(0);
byId("back").onclick = () => backTo(line.length - 1);
byId("best").onclick = playBest;
onKeys({ Home: byId("start").onclick, ArrowLeft: byId("back").onclick, ArrowRight: playBest });
show();
