"use strict";
// What the viewer and the explorer share. Users' text only ever goes into text nodes.

const byId = (id) => document.getElementById(id);
let data = JSON.parse(byId("data").textContent);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function makeShape(tag, attributes, ...children) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.append(...children);
  return shape;
}

// One frame of a board as an SVG element, with further `marks` below its texts.
function drawBoard(stock, [view, ...mentions], frame, marks = []) {
  const numbers = [];
  for (const mention of mentions) {
    const [shape, from = 0, to = Infinity] = [mention].flat();
    // A negative number says that so many shapes follow the last in order.
    for (let left = -shape; left > 0; left--) numbers.push(numbers.at(-1) + 1);
    if (shape >= 0 && from <= frame && frame < to) numbers.push(shape);
  }
  const shapes = [...numbers, ...marks].map((number) => stock.shapes[number]);
  shapes.sort((one, other) => one.startsWith("<text") - other.startsWith("<text"));
  const picture = makeShape("svg", { viewBox: stock.views[view].join(" "), role: "img" });
  // The shapes were escaped when the page was written.
  picture.innerHTML = shapes.join("");
  return picture;
}

// Fixes the board's room by this picture, so that nothing below it moves with later ones.
function makeRoomFor(picture) {
  const LARGEST_SCALE = 0.9;
  const { width, height } = picture.viewBox.baseVal;
  Object.assign(byId("board").style, { aspectRatio: `${width} / ${height}`, maxWidth: `${width * LARGEST_SCALE}px` });
}

function showPicture(picture, description) {
  picture.ariaLabel = description;
  byId("board").replaceChildren(picture);
}

const lineShape = ([x1, y1], [x2, y2], kind) => makeShape("line", { x1, y1, x2, y2, class: kind });

function moveButton(text, worth, onclick) {
  if (!worth) return make("button", { onclick }, text);
  return make("button", { onclick, className: worth.value, title: worth.words }, text, make("b", {}, worth.short));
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

const readAddress = () => new URLSearchParams(location.hash.slice(1));

// A `step` is one that the browser's Back button takes back.
function writeAddress(fields, isStep) {
  const hash = new URLSearchParams(fields).toString();
  if (hash === location.hash.slice(1)) return;
  history[isStep ? "pushState" : "replaceState"](null, "", hash ? `#${hash}` : location.href.split("#")[0]);
}

// Calls the action that is named after a key, unless the browser or a field has a use for it.
function onKeys(actions, isActive = () => true) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const isTaken = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, [type=number]");
    if (action && isActive() && !isTaken) {
      event.preventDefault();
      action();
    }
  });
}
