/** A widget replaces a control when its value is chosen. This gives the keyboard's focus to the new one. */
export function keepFocus(container) {
  const nameOf = (control) => control.dataset.value ?? control.getAttribute('aria-label');
  let focused;
  container.addEventListener('focusin', ({ target }) => {
    focused = target;
  });
  new MutationObserver(() => {
    if (!focused || focused.isConnected || document.activeElement !== document.body) return;
    const controls = [...container.querySelectorAll('input, a, button')];
    (controls.find((control) => nameOf(control) === nameOf(focused)) ?? controls[0])?.focus();
  }).observe(container, { childList: true, subtree: true });
  // After a click on something else, the focus is no longer this widget's to keep.
  document.addEventListener('pointerdown', () => {
    focused = undefined;
  });
}
