// Builds and updates the DOM. A string only ever becomes a text node or an attribute's value, never markup.

const SVG = 'http://www.w3.org/2000/svg';
const EVENTS = ['onclick', 'oninput', 'onchange', 'onsubmit'];

export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

const present = (value) => value !== null && value !== undefined && value !== false;

/** Flattens lists, drops what is absent, and turns the rest into nodes. */
export function nodes(...children) {
  return children.flat(Infinity).filter(present).map((child) => (child instanceof Node ? child : new Text(child)));
}

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (EVENTS.includes(name)) element[name] = value;
    else if (present(value)) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...nodes(children));
  return element;
}

const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? ''}`;

/** Makes the parent's children like these, in place, so that focus, scrolling and open details outlast a refresh. */
export function patch(parent, ...children) {
  const spare = Map.groupBy(parent.childNodes, keyOf);
  const wanted = nodes(children).map((fresh) => {
    const old = spare.get(keyOf(fresh))?.shift();
    return old ? update(old, fresh) : fresh;
  });
  spare.forEach((unused) => unused.forEach((node) => node.remove()));
  wanted.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function update(old, fresh) {
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (name !== 'open' && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  EVENTS.forEach((event) => (old[event] = fresh[event]));
  const { value, checked } = fresh;
  patch(old, [...fresh.childNodes]);
  if (old.type === 'checkbox') old.checked = checked;
  else if (old.matches('input, select') && old !== document.activeElement) old.value = value;
  return old;
}
