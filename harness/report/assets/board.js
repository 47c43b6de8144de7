"use strict";
// What the viewer and the explorer share. Users' text only ever goes into text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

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

// Shows one frame of a board, and returns its SVG element.
function showBoard(board, frame, description) {
  const LARGEST_SCALE = 0.8;
  const size = { width: board.view[2] * LARGEST_SCALE, height: board.view[3] * LARGEST_SCALE };
  const picture = makeShape("svg", { viewBox: board.view.join(" "), ...size, role: "img", "aria-label": description });
  const mentions = board.shapes.map((mention) => [mention].flat());
  const shown = mentions.filter(([, from = 0, to = Infinity]) => from <= frame && frame < to);
  // The shapes were escaped when the page was written.
  picture.innerHTML = shown.map(([shape]) => data.stock.shapes[shape]).join("");
  byId("board").replaceChildren(picture);
  return picture;
}

function moveButton(text, worth, onclick) {
  if (!worth) return make("button", { onclick }, text);
  return make("button", { onclick, className: worth.value, title: worth.words }, text, make("b", {}, worth.short));
}

// Calls the action that is named after a key, unless the browser has a use for the combination.
function onKeys(actions, isActive = () => true) {
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (action && isActive() && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  });
}
