// Making elements. A string always becomes text, never markup.

import { content } from "./content.js";

/** @typedef {Node | string | null | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  fill(made, ...children);
  return made;
}

/**
 * @param {Element} parent
 * @param {...Child} children  They replace those that it has.
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child !== null && child !== false));
}

/**
 * An element of the template.
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function part(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the template lacks #${id}`);
  return found;
}

/** @type {Map<string, Element | null>} */
const parsed = new Map();

/**
 * A name or a formula of the model, typeset.
 * @param {string} text
 */
export function math(text) {
  if (!parsed.has(text)) {
    const holder = element("span");
    if (Object.hasOwn(content.math, text)) holder.innerHTML = content.math[text];
    holder.firstElementChild?.removeAttribute("display");
    parsed.set(text, holder.firstElementChild);
  }
  return parsed.get(text)?.cloneNode(true) ?? element("code", {}, text);
}

/**
 * Offers these choices, as pairs of a value and its label.
 * @param {HTMLSelectElement} select
 * @param {string[][]} choices
 */
export function offer(select, choices) {
  fill(select, ...choices.map(([value, label]) => element("option", { value }, label)));
}

/** Lets the browser paint and take input. */
export function breathe() {
  return new Promise((resolve) => {
    // A timer would wait for 4 ms or more.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
}
