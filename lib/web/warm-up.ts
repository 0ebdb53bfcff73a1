// Runs the code that nearly every page needs, so that the snapshot holds it compiled and its style
// sheet parsed. It leaves the document as empty as it found it.
import { fire } from './dom/events.ts';
import { document, hooks, wrapperOf } from './dom/jsdom.ts';
import { clientRect } from './layout/geometry.ts';

const MARKUP = `<head><meta charset="utf-8"><title>a</title></head><body><!-- a -->
  <div id="a" class="b" style="width: 1px; height: 1px; margin: 0 auto; color: red">&amp;
  <p><input value="a"><button>a</button></p><ul><li>a</ul></div><script>0</script>`;

// biome-ignore lint/suspicious/noExplicitAny: lib/ has no types for the DOM as a page sees it.
function exercise(page: any): void {
  const root = page.appendChild(page.createElement('html'));
  root.innerHTML = MARKUP;
  const box = page.querySelector('#a');
  box.append(page.createTextNode('a'), page.createElement('span'));
  box.setAttribute('title', box.textContent);
  box.style.height = '2px';
  box.classList.add('c');
  page.querySelectorAll('div > p input, .b[title]').forEach((each: object) => void fire(each, 'a'));
  page.getElementById('a').addEventListener('click', () => {}, { once: true });
  fire(document.querySelector('p')!, 'mousedown', { bubbles: true }, 'PointerEvent');
  clientRect(document.querySelector('li')!);
  root.remove();
}

export function warmUp(): void {
  // The loop does not run while a snapshot is made.
  const { queueDomTask } = hooks;
  Object.assign(hooks, { queueDomTask: () => {} });
  exercise(wrapperOf(document));
  Object.assign(hooks, { queueDomTask });
}
