// Making elements. A string always becomes a text node, so the script's text is never markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} [className]
 * @param {Child[]} children
 */
export function element(tag, className = '', ...children) {
  const made = document.createElement(tag);
  made.className = className;
  fill(made, ...children);
  return made;
}

/**
 * Replaces an element's children, and leaves out those that are false or missing.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/**
 * @template {HTMLElement} Styled
 * @param {Styled} target
 * @param {Partial<CSSStyleDeclaration>} style
 */
export function styled(target, style) {
  Object.assign(target.style, style);
  return target;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @param {number} moment Its index.
 * @param {string} className
 * @param {Child[]} children
 */
export function linkTo(moment, className, ...children) {
  const link = element('a', className, ...children);
  link.href = `#${moment + 1}`;
  return link;
}

/** @param {number} share */
export function percent(share) {
  return `${100 * share}%`;
}
