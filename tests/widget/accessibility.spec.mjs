/** The keyboard alone, screen readers, reduced motion, and axe-core in each state. */
import AxeBuilder from '@axe-core/playwright';
import { BACKLASH, PHONE, ask, badge, button, expect, launcher, log, openChat, panel, passage } from './harness.mjs';
import { questionField, send, test, turnAfter } from './harness.mjs';
import { highlightedSentence, selectText } from './site.mjs';

const WCAG = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
const RICH = `## Play\n\nIt is **play** [1][2], see [tables](https://example.org/tables). Unicorns fly [1].\n\n- $x^2$ [2]\n- b [1]
\n| A | B |\n|---|---|\n| c | d |\n\n\`\`\`py\nif f("a", 1): # ${'long '.repeat(30)}\n\`\`\`\n\n$$\\sqrt{2}$$`;

async function tabTo(page, target, key = 'Tab') {
  for (let presses = 0; presses < 30; presses++) {
    if (await target.evaluate((element) => element.matches(':focus'))) return;
    await page.keyboard.press(key);
  }
  throw new Error(`${key} never reached ${target}.`);
}

test('the whole flow works by keyboard, and the focus returns where it came from', async ({ page, site }) => {
  await page.goto(`${site.url}/gears`);
  await tabTo(page, launcher(page));
  await page.keyboard.press('Enter');
  await expect(questionField(page)).toBeFocused();
  await page.keyboard.type(BACKLASH);
  await turnAfter(page, () => page.keyboard.press('Enter'));
  await tabTo(page, badge(page), 'Shift+Tab');
  await page.keyboard.press('Enter');
  await expect(passage(page)).toBeFocused();
  await tabTo(page, button(page, 'Open in book'));
  await page.keyboard.press('Enter');
  await expect.poll(() => page.evaluate(highlightedSentence)).toContain('Backlash');
  await page.keyboard.press('Escape');
  await expect(badge(page)).toBeFocused();

  for (const [name, role] of Object.entries({ More: 'radio', History: 'searchbox' })) {
    await tabTo(page, button(page, name), 'Shift+Tab');
    await page.keyboard.press('Space');
    if (name === 'More') {
      await tabTo(page, button(page, 'Settings'));
      await page.keyboard.press('Space');
    }
    await expect(page.getByRole(role).first()).toBeFocused();
    await page.keyboard.press('Escape');
    await expect(button(page, name)).toBeFocused();
  }
  await page.keyboard.press('Escape');
  await expect(launcher(page)).toBeFocused();

  await page.locator('#site-search').focus();
  await page.keyboard.press('Control+i');
  await expect(questionField(page)).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(page.locator('#site-search')).toBeFocused();
});

test('a screen reader hears a finished answer once, and no restored one', async ({ chat, llm }) => {
  const listen = () =>
    chat.locator('ask-book').evaluate(({ shadowRoot }) => {
      window.heard = [];
      const hear = ({ target }) => {
        const element = target instanceof Element ? target : target.parentElement;
        const region = element?.closest('[aria-live], [role=alert], [role=status], [role=log]');
        if (region && region.ariaLive !== 'off' && region.textContent) window.heard.push(region.textContent);
      };
      const changes = { subtree: true, childList: true, characterData: true };
      new MutationObserver((records) => records.forEach(hear)).observe(shadowRoot, changes);
    });
  await listen();
  llm.reply({ text: 'It is **free** play between the teeth [1].', delayMs: 40 });
  await ask(chat, BACKLASH);
  await expect
    .poll(() => chat.evaluate(() => window.heard))
    .toEqual([expect.stringMatching(/^It is free play.*teeth/)]);

  await chat.reload();
  await listen();
  await openChat(chat);
  await expect(badge(chat)).toBeVisible();
  expect(await chat.evaluate(() => window.heard)).toEqual([]);
});

test('nothing moves under reduced motion', async ({ chat, llm }) => {
  llm.reply({ pieces: [], hold: true });
  await send(chat, BACKLASH);
  await expect(log(chat)).toContainText('Writing the answer…');
  const moving = () => panel(chat).evaluate((dialog) => dialog.getAnimations({ subtree: true }).length);
  expect(await moving()).toBeGreaterThan(0);
  await chat.emulateMedia({ reducedMotion: 'reduce' });
  await expect.poll(moving).toBe(0);
});

for (const [name, html, device] of [
  ['light and wide', {}, {}],
  ['dark and right-to-left on a phone', { 'data-theme': 'dark', dir: 'rtl' }, PHONE],
]) {
  test.describe(name, () => {
    test.use({ ...device, contextOptions: { reducedMotion: 'reduce' } });

    test('axe-core finds no WCAG 2.2 AA violation in any state', async ({ page, site, llm }) => {
      const check = async (state, shown) => {
        await expect(shown).toBeVisible();
        const { violations } = await new AxeBuilder({ page })
          .include('ask-book')
          .withTags(WCAG)
          .setLegacyMode()
          .analyze();
        const found = violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
        );
        expect.soft(found, state).toEqual([]);
      };
      const press = (label) => button(page, label).last().click();
      Object.assign(site.html, html);
      const restoreCode = site.route('/dist/wasm/widget_bg.wasm', { status: 503 });
      const restoreBook = site.route('/askbook/manifest.json', { status: 404 });
      await page.goto(`${site.url}/gears`);
      await page.locator('pre').focus();
      await launcher(page).click();
      await check('failed to load', page.getByRole('alert'));
      restoreCode();
      await press('Send');
      await expect(button(page, 'History')).toBeVisible();
      await check('no book', page.getByRole('alert'));
      restoreBook();
      await press('Try again');
      await check('welcome', page.getByRole('button', { name: /^Tell me/ }).first());

      await press('Close');
      await page.evaluate(selectText, ['Backlash']);
      await check('selection', button(page, 'Ask about this'));
      await press('Ask about this');
      await send(page, 'x'.repeat(4100));
      await check('quote and refusal', page.getByRole('alert'));
      await press('Remove quote');

      llm.reply({ pieces: [], hold: true }, { status: 402 });
      await send(page, 'What do backlash and the ratio do to output torque?');
      await check('waiting', log(page).getByText('Matching passages'));
      await turnAfter(page, () => llm.release(RICH));
      await check('answer', log(page).locator('math').first());
      await badge(page).last().focus();
      await check('preview', page.getByRole('tooltip'));
      await page.keyboard.press('Enter');
      await check('passage', passage(page).getByText('Unchanged in the book'));
      await ask(page, BACKLASH);
      await check('failed answer', button(page, 'Try again'));

      await press('History');
      await check('history', button(page, 'Rename'));
      await press('Rename');
      await press('Delete all');
      await check('editing history', page.getByRole('alert'));
      await press('More');
      await check('menu', button(page, 'Settings'));
      await press('Settings');
      await page.getByRole('radio', { name: 'My own API key' }).check();
      await press('Save');
      await check('own key', page.getByRole('alert'));
      await page.getByRole('radio', { name: 'A local server' }).check();
      await check('local server', page.getByLabel('Server URL'));

      await press('More');
      await press('Temporary chat');
      await ask(page, 'Which pastry recipes suit almond flour?');
      await page.context().setOffline(true);
      await check('not covered, temporary and offline', panel(page).getByText('You are offline.'));
    });
  });
}
