let focused;
document.addEventListener('focusin', ({ target }) => {
  focused = target;
});
// After a click on something else, the focus is no longer a widget's to keep.
document.addEventListener('pointerdown', () => {
  focused = undefined;
});

/** A widget replaces a control when its value is chosen, or blurs its box. This gives the keyboard's focus back. */
export function keepFocus(container) {
  const nameOf = (control) => control.dataset.value ?? control.getAttribute('aria-label');
  let own;
  container.addEventListener('focusin', ({ target }) => {
    own = target;
  });
  new MutationObserver(() => {
    if (!own || own !== focused || document.activeElement !== document.body) return;
    const controls = [...container.querySelectorAll('input, a, button')];
    (controls.find((control) => nameOf(control) === nameOf(own)) ?? controls[0])?.focus();
  }).observe(container, { childList: true, subtree: true });
}
