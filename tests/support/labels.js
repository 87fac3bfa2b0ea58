// Appended by test_figures.sh to a page of SVG figures. Leaves in the DOM the number of labels, and
// those that leave their figure or run into another.
addEventListener("load", () => {
  const faults = [];
  let count = 0;
  for (const figure of document.querySelectorAll("svg")) {
    const frame = figure.getBoundingClientRect();
    const labels = Array.from(figure.querySelectorAll("text"))
      .filter(label => label.textContent.trim())
      .map(label => ({ text: label.textContent.trim(), box: label.getBoundingClientRect() }));
    const blame = text => faults.push(`${figure.parentNode.id}: ${text}`);
    labels.forEach(({ text, box }, i) => {
      if (box.left < frame.left || box.right > frame.right || box.top < frame.top - 1 ||
          box.bottom > frame.bottom + 1)
        blame(`${text} is clipped`);
      // A label's box is taller than its letters.
      for (const { text: other, box: its } of labels.slice(0, i))
        if (Math.min(box.right, its.right) - Math.max(box.left, its.left) > 1 &&
            Math.min(box.bottom, its.bottom) - Math.max(box.top, its.top) > 6)
          blame(`${text} runs into ${other}`);
    });
    count += labels.length;
  }
  document.body.textContent = `labels: ${count}; faults: [${faults.join(", ")}]`;
});
