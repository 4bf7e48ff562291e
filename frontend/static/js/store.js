// What the browser remembers. Storage may be switched off or full; the game then goes on without it.

function store(area) {
  return {
    get(key) {
      try {
        return JSON.parse(window[area].getItem(key));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, JSON.stringify(value));
      } catch {
        // Nothing is remembered.
      }
    },
  };
}

export const thisDevice = store("localStorage");
export const thisTab = store("sessionStorage");
