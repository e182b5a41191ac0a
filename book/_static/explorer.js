// Brings each figure to life: looks up the frame that its controls select, and draws it.
// `svm_sparsity.display.page` describes how the frames are stored.
document.addEventListener("DOMContentLoaded", () => {
  for (const script of document.querySelectorAll("script.scene-frames")) {
    const figure = script.parentElement;
    const { texts, frames, pool } = JSON.parse(script.textContent);
    const inputs = [...figure.querySelectorAll("input, select")];

    const unpack = (value) => {
      if (!Array.isArray(value)) return value;
      const entry = pool[value[0]];
      if (Array.isArray(entry)) return entry.map(unpack);
      return Object.fromEntries(Object.entries(entry).map(([key, part]) => [key, unpack(part)]));
    };

    // A scene with the longest text that any frame has in each place. With room for that, the
    // figure keeps its height when a line would wrap.
    const longest = (values) => d3.greatest(values, (value) => JSON.stringify(value).length);
    const places = (part) => {
      const lists = frames.map(([frame]) => pool[pool[frame][part][0]]);
      return d3.range(d3.max(lists, (list) => list.length)).map((i) => lists.flatMap((list) => list.slice(i, i + 1)));
    };
    const fullest = {
      readouts: places("readouts").map((readouts) => longest(readouts.map(unpack))),
      panels: places("panels").map((references) => {
        const panels = references.map(([panel]) => pool[panel]);
        const legends = panels.map((panel) => unpack(panel.legend));
        return {
          ...unpack(references[0]),
          title: longest(panels.map((panel) => panel.title)),
          legend: d3.greatest(legends, (legend) => d3.sum(legend, ({ label }) => label.length + 6)),
          marks: [],
        };
      }),
    };

    const update = () => {
      let frame = 0;
      inputs.forEach((input, i) => {
        const stop = Number(input.value);
        frame = frame * texts[i].length + stop;
        if (input.type === "range") {
          input.setAttribute("aria-valuetext", texts[i][stop]);
          input.nextElementSibling.textContent = texts[i][stop];
        }
      });
      SvmScene.draw(figure.querySelector(".scene"), unpack(frames[frame]), fullest);
    };

    // However fast a slider moves, draw once a screen refresh, with its latest value.
    let pending;
    figure.addEventListener("input", () => {
      cancelAnimationFrame(pending);
      pending = requestAnimationFrame(update);
    });

    update();
    figure.querySelector(".explorer-controls")?.removeAttribute("hidden");
    figure.closest("figure")?.querySelector(".scene-still")?.remove();
  }
});
