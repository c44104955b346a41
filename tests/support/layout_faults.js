// Each text on the billboard that is too small, leaves its box or runs into another.
() => {
  const BOXES = "#live > *, #lost, #marquee li, .medallion, .score, .card, [data-lamp]";
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const lines = [];
  const faults = [];
  while (walker.nextNode()) {
    const { parentElement: element, data: text } = walker.currentNode;
    const isSeen = element.checkVisibility({ visibilityProperty: true });
    // The numerals round the drawn wheel are ornament.
    if (!text.trim() || !isSeen || element.closest(".rotor, .marker")) continue;
    const size = Number.parseFloat(getComputedStyle(element).fontSize);
    const least = element.matches("#marquee b") ? 56 : element.closest(".card") ? 24 : 36;
    if (size < least) faults.push(`"${text}" is ${size} px`);

    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const box = element.closest(BOXES).getBoundingClientRect();
    for (const { left, right, top, bottom } of range.getClientRects()) {
      // A line's rectangle is much taller than its letters.
      const half = (element.closest("svg") ? bottom - top : size) * 0.33;
      const line = { left, right, top: (top + bottom) / 2 - half, bottom: (top + bottom) / 2 + half };
      if (!(isWithin(line, box) && isWithin(line, new DOMRect(0, 0, innerWidth, innerHeight)))) {
        faults.push(`"${text}" is cut`);
      }
      const other = lines.find((it) => overlap(it, line));
      if (other) faults.push(`"${text}" runs into "${other.text}"`);
      lines.push({ ...line, text });
    }
  }
  return lines.length > 0 ? faults : ["there is no text"];

  function isWithin(a, b) {
    return a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top && a.bottom <= b.bottom;
  }
  function overlap(a, b) {
    return a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom && b.top < a.bottom;
  }
}
