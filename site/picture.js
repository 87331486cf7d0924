// Turns a plot's SVG into a PNG that is fit to print.

const DOTS_AN_INCH = 300;
const SCALE = DOTS_AN_INCH / 96;
const HEADER_END = 33; // the signature and the IHDR chunk

export async function asPng(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const [width, height] = [image.width, image.height].map((size) => Math.round(size * SCALE));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d", { alpha: false }).drawImage(image, 0, 0, width, height);
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("the picture is too large for this browser");
  return withResolution(await png.arrayBuffer());
}

/** A canvas records no resolution or, in some browsers, the screen's. Journals check it. */
function withResolution(png) {
  const parts = [png.slice(0, HEADER_END), resolutionChunk()];
  for (let at = HEADER_END; at < png.byteLength; ) {
    const chunk = png.slice(at, (at += 12 + new DataView(png).getUint32(at)));
    if (!["pHYs", "eXIf"].includes(new TextDecoder().decode(chunk.slice(4, 8)))) parts.push(chunk);
  }
  return new Blob(parts, { type: "image/png" });
}

function resolutionChunk() {
  const chunk = new Uint8Array(21);
  const fields = new DataView(chunk.buffer);
  fields.setUint32(0, 9);
  chunk.set(new TextEncoder().encode("pHYs"), 4);
  for (const at of [8, 12]) fields.setUint32(at, Math.round(DOTS_AN_INCH / 0.0254));
  chunk[16] = 1; // the unit is the metre
  fields.setUint32(17, crc32(chunk.subarray(4, 17)));
  return chunk;
}

function crc32(bytes) {
  let sum = -1;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return ~sum >>> 0;
}
