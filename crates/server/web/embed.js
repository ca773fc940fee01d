// Adds Signpost to another site with one tag: <script src="https://finder.example/embed.js" defer></script>
// It shows a button that opens the dialog. With data-target="#some-element" the dialog fills that element instead.

(() => {
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const { target, label = "Find a service" } = script.dataset;
  const address = new URL("embed", script.src);
  const CORNER = "position:fixed;right:16px;z-index:2147483647;box-shadow:0 6px 28px #0005;";

  const frame = document.createElement("iframe");
  frame.title = label;
  frame.allow = "clipboard-write; geolocation";

  /** @param {(message: {token?: string, view?: string, close?: boolean}) => void} listener */
  const onMessage = (listener) =>
    addEventListener(
      "message",
      (event) => event.source === frame.contentWindow && event.origin === address.origin && listener(event.data),
    );

  /** Keeps the visitor and their place from page to page, since the frame may have no storage of its own. */
  function rememberVisitor() {
    const [tokenKey, viewKey] = [`signpost.token ${address}`, `signpost.view ${address}`];
    const kept = { token: localStorage.getItem(tokenKey) ?? "", view: sessionStorage.getItem(viewKey) ?? "" };
    frame.name = String(new URLSearchParams(kept));
    onMessage(({ token, view = "" }) => {
      if (!token) return;
      localStorage.setItem(tokenKey, token);
      sessionStorage.setItem(viewKey, view);
    });
  }

  /** @param {string} selector */
  function showInside(selector) {
    const parent = document.querySelector(selector);
    if (!parent) throw new Error(`Signpost: no element matches data-target="${selector}"`);
    frame.src = address.href;
    frame.style.cssText = "display:block;width:100%;height:100%;min-height:560px;border:0";
    parent.append(frame);
  }

  function showLauncher() {
    const launcher = document.createElement("button");
    launcher.style.cssText = `all:revert;${CORNER}bottom:16px;padding:12px 20px;border:2px solid #fff;
      border-radius:24px;background:#0d5c46;color:#fff;font:600 16px/20px system-ui,sans-serif;cursor:pointer`;
    frame.style.cssText = `${CORNER}bottom:76px;width:min(420px,100vw - 32px);height:min(720px,100dvh - 92px);
      border:0;border-radius:16px`;

    /** @param {boolean} open */
    const setOpen = (open) => {
      // Nothing more is asked of Signpost until the visitor wants it.
      if (open && !frame.src) frame.src = address.href;
      frame.style.display = open ? "block" : "none";
      launcher.ariaExpanded = String(open);
      launcher.textContent = open ? "Close" : label;
    };
    setOpen(false);
    launcher.addEventListener("click", () => setOpen(launcher.ariaExpanded === "false"));
    onMessage(({ close }) => {
      if (!close) return;
      setOpen(false);
      launcher.focus();
    });
    document.body.append(launcher, frame);
  }

  try {
    rememberVisitor();
  } catch {
    // Where this site has no storage either, a dialog lasts until the page changes.
  }
  const show = () => (target ? showInside(target) : showLauncher());
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", show);
  else show();
})();
