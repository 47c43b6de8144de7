// Making moves on the picture, by clicks or by a drag.

const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];
const beginsWith = (clicks, first) => first.every((point, place) => place < clicks.length && isSame(point, clicks[place]));
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
const distinct = (points) => [...new Map(points.map((point) => [String(point), point])).values()];

// The second half of a double click must not make another move.
let hasJustMoved = false;
function isEcho(event) {
  hasJustMoved &&= event.detail > 1;
  return hasJustMoved;
}

// Lets `picture` take the `ways`, each a move with its clicks and perhaps a trace, the best first.
// `onChoice` gets those that a person has picked, which are several if the clicks do not tell them apart.
function offerMoves(picture, given, onChoice) {
  const longer = new Set(given.flatMap(({ clicks }) => clicks.slice(1).map((_, end) => String(clicks.slice(0, end + 1)))));
  // Where a longer move begins alike, the last click is repeated.
  const ways = given.map((way) => (longer.has(String(way.clicks)) ? { ...way, clicks: [...way.clicks, way.clicks.at(-1)] } : way));
  const points = distinct(ways.flatMap((way) => way.clicks));
  const nearestTwo = points.reduce((least, one, place) => Math.min(least, ...points.slice(0, place).map((other) => distance(one, other))), 100);
  const taken = new Set([...picture.querySelectorAll("circle[stroke][fill]")].map((disc) => `${disc.cx.baseVal.value},${disc.cy.baseVal.value}`));
  const isLine = ({ clicks, trace }) => trace && !trace.some((end) => isSame(end, clicks[0]));
  const radius = ways.some(isLine) ? 24 : Math.max(20, 0.42 * nearestTwo);
  const names = new Map([...picture.querySelectorAll("text")].map((text) => [text.textContent, text]));
  const [hint, badges] = [makeShape("g", {}), makeShape("g", {})];
  picture.append(hint, badges);
  picture.classList.toggle("draggable", ways.some((way) => way.trace || way.clicks.length > 1));
  let selected = [];
  let pressed = null;

  const following = (clicks) => ways.filter((way) => beginsWith(way.clicks, clicks));
  const nextPoints = () => distinct(following(selected).map((way) => way.clicks[selected.length]));

  function badge(point) {
    const [x, y] = point;
    const moves = following([...selected, point]).map((way) => way.move);
    const { text, worth } = moves[0];
    const isTaken = taken.has(String(point));
    const kinds = ["badge", worth?.value ?? "plain", isTaken && "ring", moves.every((move) => move.isBeyond) && "beyond"];
    const edge = moves[0].isBeyond ? ", which leads beyond this page" : "";
    const parts = [makeShape("title", {}, `${text}${worth ? `: ${worth.words}` : ""}${edge}`), makeShape("circle", { cx: x, cy: y, r: radius })];
    const label = (across, down, size, words) => makeShape("text", { x: across, y: down + 0.36 * size, "font-size": size }, words);
    const size = worth && Math.min(0.72 * radius, (2.5 * radius) / worth.short.length);
    if (worth && isTaken) {
      // A piece stays in view, with a tag at its foot.
      const tag = { x: x - 0.7 * radius, y: y + 0.45 * radius, width: 1.4 * radius, height: 0.66 * radius, rx: 6 };
      parts.push(makeShape("rect", tag), label(x, y + 0.78 * radius, Math.min(0.55 * radius, 0.8 * size), worth.short));
    } else if (worth && names.has(text)) {
      parts.push(label(x, y - 0.5 * radius, 0.45 * radius, text), label(x, y + 0.22 * radius, size, worth.short));
    } else if (worth) {
      parts.push(label(x, y, size, worth.short));
    }
    return makeShape("g", { class: kinds.filter(Boolean).join(" "), "data-at": String(point) }, ...parts);
  }

  function select(clicks) {
    selected = clicks;
    const rings = clicks.map(([cx, cy]) => makeShape("circle", { cx, cy, r: radius + 6, class: "selected" }));
    badges.replaceChildren(...rings, ...nextPoints().map(badge));
    badges.classList.toggle("begun", clicks.length > 0);
  }

  function attempt(clicks) {
    const fitting = following(clicks);
    if (fitting.length && fitting[0].clicks.length === clicks.length) choose(fitting);
    else if (fitting.length) select(clicks);
    return fitting.length > 0;
  }

  function choose(fitting) {
    hasJustMoved = true;
    select([]);
    onChoice(fitting);
  }

  function placeOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
    return [x, y];
  }

  // Half a cell, or a fingertip where the picture is small.
  const reach = () => Math.max(48, 20 / picture.getScreenCTM().a);

  function nearest(at, candidates) {
    const near = candidates.filter((point) => distance(point, at) < reach());
    return near.sort((one, other) => distance(one, at) - distance(other, at))[0];
  }

  function drag(from, to) {
    const traced = ways.filter((way) => way.trace && distance(...way.trace) > 0);
    const ends = [from, to].map((at) => nearest(at, [...traced.flatMap((way) => way.trace), ...(traced.length ? [] : points)]));
    if (!ends[0] || !ends[1] || isSame(...ends)) return;
    const along = traced.filter(({ trace }) => ends.every((end) => trace.some((own) => isSame(own, end))));
    if (along.length) choose(along);
    else attempt(ends);
  }

  const isDrag = (event) => pressed && distance(pressed, placeOf(event)) > 0.7 * reach();
  picture.onpointerdown = (event) => (pressed = placeOf(event));
  picture.onpointermove = (event) => {
    const point = nearest(placeOf(event), nextPoints());
    const trace = point && following([...selected, point]).find((way) => way.clicks.length === selected.length + 1)?.trace;
    const line = event.buttons && isDrag(event) ? [pressed, placeOf(event)] : trace;
    hint.replaceChildren(...(line ? [lineShape(...line, "trace")] : []));
  };
  picture.onpointerleave = () => hint.replaceChildren();
  picture.onpointerup = (event) => {
    if (!isDrag(event)) return;
    drag(pressed, placeOf(event));
    hint.replaceChildren();
  };
  picture.onclick = (event) => {
    if (isEcho(event) || isDrag(event)) return;
    const point = nearest(placeOf(event), points);
    const isAgain = selected.length === 1 && point && isSame(point, selected[0]);
    if (!point || !(attempt([...selected, point]) || (!isAgain && following([point])[0]?.clicks.length > 1 && attempt([point])))) select([]);
  };
  select([]);
}
