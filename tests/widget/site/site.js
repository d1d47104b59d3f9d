/** The host page's own behaviour: tabs, and a hotkey that would steal "/". */
addEventListener('click', ({ target }) => {
  if (target.role !== 'tab') return;
  const panels = document.querySelectorAll('[role=tabpanel]');
  document.querySelectorAll('[role=tab]').forEach((tab, index) => {
    tab.ariaSelected = tab === target;
    panels[index].hidden = tab !== target;
  });
});

for (const capture of [true, false]) {
  const searchOnSlash = (event) => {
    if (event.key !== '/' || event.target.matches('input,textarea')) return;
    event.preventDefault();
    document.querySelector('#site-search').focus();
  };
  document.addEventListener('keydown', searchOnSlash, { capture });
}
