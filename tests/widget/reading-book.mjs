/** A chapter of four parts, its pages, and what a model makes of it. */
import { buildIndex } from '../support/books.mjs';

const prose = (topic) =>
  Array.from(
    { length: 14 },
    (_, at) => `Fact ${at + 1} of ${topic} is that a motor turns current into torque at its shaft.`,
  ).join(' ');

export const CODE =
  'def torque(current, constant):  # newton metres, for a motor that is not yet saturated\n    return current * constant';
const BLOCKS = `\`\`\`python\n${CODE}\n\`\`\`\n\n$$\n\\tau = k_t I - b\\,\\omega - J\\frac{d\\omega}{dt}\n$$`;
const SECTIONS = ['Windings', 'Heat', 'Control'];

const URDU =
  'برقی موٹر کرنٹ کو گھماؤ کی قوت میں بدلتی ہے، جسے ٹارک کہتے ہیں۔ جب تار کے لچھے میں کرنٹ $I$ بہتا ہے تو مقناطیسی میدان اس پر زور ڈالتا ہے، اور `torque()` اسی زور کا حساب لگاتا ہے۔ ROS 2 میں یہی مقدار ہر جوڑ کے کنٹرولر کو بھیجی جاتی ہے۔';
const TABLE =
  '| موٹر | ٹارک | رفتار | استعمال |\n| --- | --- | --- | --- |\n| Stepper | زیادہ | کم | چھاپنے والی مشینیں |\n| BLDC | درمیانہ | بہت زیادہ | ڈرون اور روبوٹ کے پہیے |';
export const HEADINGS = ['موٹریں', 'لچھے', 'حرارت', 'کنٹرول'];

/** The part at `index` in Urdu. It is more than two screens long. */
export function inUrdu(index) {
  const opening = index ? `## ${HEADINGS[index]}` : `# ${HEADINGS[0]}\n\n${URDU}\n\n@@1@@\n\n@@2@@\n\n${TABLE}`;
  return { pieces: [opening, ...Array(16).fill(`\n\n${URDU}`)] };
}

/** Puts the book on `site`, at `/motors` and `/wheels`. `edit` changes the text of the former. */
export async function publish(site, edit = (text) => text) {
  const sections = SECTIONS.map((title) => `## ${title}\n\n${prose(title)}`).join('\n\n');
  const motors = edit(`# Motors\n\n${prose('motors')}\n\n${BLOCKS}\n\n${sections}\n`);
  const wheels = '# Wheels\n\nA wheel turns torque into a push along the ground.\n';
  site.mounts['/askbook/'] = await buildIndex({ ...(motors && { 'motors.md': motors }), 'wheels.md': wheels });
  const tagged = (block) => {
    const [, signs, title] = /^(#+) (.*)/.exec(block) ?? [];
    return signs ? `<h${signs.length} id="${title.toLowerCase()}">${title}</h${signs.length}>` : `<p>${block}</p>`;
  };
  site.route(/^\/(motors|wheels|about)$/, ({ path }) => {
    const attributes = Object.entries(site.attributes).map(([name, value]) => `${name}="${value}"`);
    const text = { '/motors': motors, '/wheels': wheels }[path] ?? 'This page is not in the book.';
    return {
      headers: { 'content-security-policy': site.csp },
      body: `<!doctype html><html lang="${site.html.lang}" dir="${site.html.dir ?? 'ltr'}"><meta charset="utf-8"><title>Machines</title>
        <meta name="viewport" content="width=device-width, initial-scale=1"><link rel="stylesheet" href="/site.css">
        <script type="module" src="/dist/widget.js"></script>
        <main>${text.split('\n\n').map(tagged).join('')}</main><ask-book ${attributes.join(' ')}></ask-book>`,
    };
  });
}

/** Calls the element's `study`. */
export const study = (page, ...args) =>
  page.locator('ask-book').evaluate((element, args) => element.study(...args), args);
export const chapter = (page) => page.locator('ask-book').getByRole('article');
export const heading = (page, index) => chapter(page).getByRole('heading', { name: HEADINGS[index] });
export const originals = (page) => chapter(page).getByRole('link', { name: /^Original:/ });
export const scrollTop = (page) => chapter(page).evaluate((scroller) => scroller.scrollTop);
export const scrollToEnd = (page) => chapter(page).evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));

/** Scrolls to a block of the chapter, and selects it. */
export async function select(block) {
  await block.scrollIntoViewIfNeeded();
  await block.evaluate((it) => getSelection().setBaseAndExtent(it, 0, it, it.childNodes.length));
}

/** Resolves once the screen has had its chance to start a part, and to whether it has. */
export async function isWriting(page) {
  await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  });
  return (await page.locator('.chapter-part [aria-busy]').count()) > 0;
}
