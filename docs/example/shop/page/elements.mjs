export const byId = (id) => document.getElementById(id);

export const euros = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' }).format;

/** For when the control that had the focus goes away, or the results are replaced. */
export function goToResults() {
  const main = document.querySelector('main');
  main.focus({ preventScroll: true });
  if (main.getBoundingClientRect().top < 0) main.scrollIntoView();
}
