// Fetches the site's gzipped files.

export class DownloadError extends Error {}

/** A response that unzips `url` as it arrives, telling `onBytes` of each piece. */
export async function unzipping(url, onBytes = () => {}, type = "application/octet-stream") {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(piece, output) {
      onBytes(piece.length);
      output.enqueue(piece);
    },
  });
  const body = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(body, { headers: { "Content-Type": type } });
}

/** The unzipped bytes of `url`. Gzip's checksum shows up a download that was cut short. */
export async function download(url, onBytes) {
  try {
    return new Uint8Array(await (await unzipping(url, onBytes)).arrayBuffer());
  } catch (error) {
    throw new DownloadError(`${url.split("/").pop()} did not arrive whole: ${error.message}`);
  }
}

export const asJson = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
