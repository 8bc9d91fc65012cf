const DARK =
  '--text:#e8eaed;--muted:#a3aab5;--background:#1d2026;--border:#4a515c;--accent:#8ab4f8;--active:#2c3340;color-scheme:dark';

export const STYLES = `
:host {
  --text:#1c2128;--muted:#59636e;--background:#fff;--border:#848d97;--accent:#0b5cd5;--active:#edf3fd;color-scheme:light;
  display:block;position:relative;max-width:var(--numen-width,40rem);font:var(--numen-font,1rem/1.4 system-ui,sans-serif);text-align:start
}
@media (prefers-color-scheme:dark) { :host(:not([theme=light])) { ${DARK} } }
:host([theme=dark]) { ${DARK} }
:host([hidden]),[hidden] { display:none !important }
* { box-sizing:border-box }
input,.panel {
  color:var(--numen-text,var(--text));background:var(--numen-background,var(--background));
  border:1px solid var(--numen-border,var(--border));border-radius:var(--numen-radius,.5rem)
}
input { width:100%;min-height:2.75rem;padding:.5rem .75rem;font:inherit;font-size:max(1em,16px) }
input::placeholder { color:var(--numen-muted,var(--muted)) }
input:focus-visible,button:focus-visible { outline:2px solid var(--numen-accent,var(--accent));outline-offset:1px }
.panel {
  position:absolute;z-index:1000;top:calc(100% + .4rem);left:0;width:max(100%,min(30rem,100vw - 1rem));
  max-height:min(34rem,70dvh);overflow-y:auto;overscroll-behavior:contain;box-shadow:0 .5rem 1.5rem #0003
}
.note { padding:.55rem .75rem;font-size:.875em;color:var(--numen-muted,var(--muted));overflow-wrap:anywhere }
[aria-busy=true] { opacity:.5 }
[role=group] { padding:.25rem;border-top:1px solid color-mix(in srgb,var(--numen-border,var(--border)) 35%,transparent) }
.page { padding:.35rem .5rem .1rem;font-size:.8125em;font-weight:600;color:var(--numen-muted,var(--muted)) }
[role=option] { display:block;min-height:2.75rem;padding:.4rem .5rem;border-radius:.35rem;color:inherit;text-decoration:none }
[role=option]:hover,[aria-selected=true] { background:var(--numen-active,var(--active)) }
[aria-selected=true] { outline:2px solid var(--numen-accent,var(--accent));outline-offset:-2px }
.heading { font-weight:600 }
.page,.heading { overflow:hidden;white-space:nowrap;text-overflow:ellipsis }
.text { font-size:.875em;color:var(--numen-muted,var(--muted));overflow-wrap:anywhere }
mark { background:none;color:var(--numen-accent,var(--accent));font-weight:600 }
button {
  display:block;width:100%;min-height:2.75rem;border:0;background:none;font:inherit;color:var(--numen-accent,var(--accent));
  cursor:pointer
}
.status { position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%) }
`;
