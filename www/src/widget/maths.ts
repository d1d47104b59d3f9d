/** Turns TeX into MathML with Temml. It is loaded by the first formula that is shown. */
import temml, { type MathTree } from './temml.js';

/** How long one task may draw formulas, in milliseconds. */
const TASK_BUDGET = 12;

const waiting: HTMLElement[] = [];

/** Temml sets a few styles as attributes, which a strict CSP refuses. Properties pass. */
function moveStyles(node: MathTree): void {
  if (node.attributes?.style && node.style) {
    node.style.cssText = node.attributes.style;
    delete node.attributes.style;
  }
  node.children?.forEach(moveStyles);
}

function draw(element: HTMLElement): void {
  try {
    const tree = temml.__renderToMathMLTree(element.dataset.tex ?? '', {
      displayMode: element.classList.contains('display'),
      throwOnError: true,
      // The TeX is untrusted: no links or images, and no box that covers the panel.
      trust: false,
      maxSize: [10, 120],
    });
    moveStyles(tree);
    element.replaceChildren(tree.toNode());
    // Laying a formula out costs more than making it, so that too is done now, within the budget.
    element.getBoundingClientRect();
  } catch {
    // TeX that does not parse stays as it was written.
  }
}

function drawWaiting(): void {
  const deadline = performance.now() + TASK_BUDGET;
  while (waiting.length > 0 && performance.now() < deadline) draw(waiting.shift()!);
  if (waiting.length > 0) setTimeout(drawWaiting);
}

/** Replaces the text of an element with the formula in its `data-tex`. */
export function renderMaths(element: HTMLElement): void {
  if (waiting.push(element) === 1) setTimeout(drawWaiting);
}
