// Keeps a visitor's secret in the browser, and tells the app if it is not the one that the app has.
// A cookie reaches the app with the first request. Local storage is for hosts that drop cookies.

export default function ({ data, setStateValue }) {
  const isSecret = (text) => /^[0-9a-f]{32}$/.test(text);
  const fromCookie = attempt(() => document.cookie.match(`(?:^|; )${data.name}=([^;]*)`)?.[1]);
  const fromStorage = attempt(() => localStorage.getItem(data.name));
  const secret = [fromCookie, fromStorage, data.secret].find(isSecret);

  const secure = location.protocol === "https:" ? "; Secure" : "";
  const cookie = `${data.name}=${secret}; path=/; max-age=${data.seconds}; SameSite=Lax${secure}`;
  attempt(() => (document.cookie = cookie));
  attempt(() => localStorage.setItem(data.name, secret));

  if (data.is_waiting || secret !== data.secret) {
    setStateValue("secret", secret);
  }
}

// A browser may forbid either kind of storage. The visitor's things then last until they reload.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
