// Quicker ways for BokehJS to draw many marks that all look alike.

const FEWEST = 9;
// A stamp is drawn at this many places across a pixel, so that marks move smoothly and stay sharp.
const PHASES = 3;
const LINE = ["line_color", "line_alpha", "line_width"];
const MARKER = [...LINE, "fill_color", "fill_alpha", "marker", "size", "angle"];

/** The values of these properties as text, if they are the same for every mark. */
function sharedLook(glyph, names) {
  const columns = names.map((name) => glyph[name]);
  const even = (column) => column.is_Scalar() || column.array.every((value) => value === column.get(0));
  return glyph.data_size >= FEWEST && columns.every(even) && columns.map((column) => column.get(0)).join();
}

// Copying a small picture costs far less than filling and outlining a shape.
export function stampMarkers() {
  const view = Bokeh.require("models/glyphs/scatter").ScatterView.prototype;
  const paint = view._paint;
  view._paint = function (context, indices, data) {
    const look = sharedLook(this, MARKER);
    if (!look) return paint.call(this, context, indices, data);
    const { a: ratio, e: left, f: top } = context.getTransform();
    if (this.stamps?.look !== look || this.stamps.ratio !== ratio)
      this.stamps = { look, ratio, ...makeStamps(this, paint, ratio) };
    const { sx, sy, stamps } = this;
    const { pictures, reach } = stamps;
    context.save();
    context.resetTransform();
    for (const index of indices) {
      const across = Math.round((sx[index] * ratio + left) * PHASES);
      const down = Math.round((sy[index] * ratio + top) * PHASES);
      const [x, y] = [Math.floor(across / PHASES), Math.floor(down / PHASES)];
      const picture = pictures[(down - y * PHASES) * PHASES + across - x * PHASES];
      if (picture) context.drawImage(picture, x - reach, y - reach);
    }
    context.restore();
  };
}

function makeStamps(glyph, paint, ratio) {
  const reach = Math.ceil((0.75 * glyph.size.get(0) + glyph.line_width.get(0)) * ratio);
  const place = (phase) => [(reach + phase / PHASES) / ratio];
  const pictures = Array.from({ length: PHASES ** 2 }, (_, phase) => {
    const canvas = new OffscreenCanvas(2 * reach + 1, 2 * reach + 1);
    const context = canvas.getContext("2d");
    context.scale(ratio, ratio);
    paint.call(glyph, context, [0], { sx: place(phase % PHASES), sy: place(Math.floor(phase / PHASES)) });
    return canvas.transferToImageBitmap();
  });
  return { pictures, reach };
}

// Bokeh spells out the colour, width and dashes anew for each segment.
export function styleSegmentsOnce() {
  const view = Bokeh.require("models/glyphs/segment").SegmentView.prototype;
  const paint = view._paint;
  view._paint = function (context, indices, data) {
    if (!sharedLook(this, LINE)) return paint.call(this, context, indices, data);
    const { sx0, sy0, sx1, sy1 } = this;
    this.visuals.line.set_vectorize(context, 0);
    for (const index of indices) {
      context.beginPath();
      context.moveTo(sx0[index], sy0[index]);
      context.lineTo(sx1[index], sy1[index]);
      context.stroke();
    }
  };
}
