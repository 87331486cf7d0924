// Watches the Lab while `move` is called in every frame, as a hand that never rests would.
// Returns the updates a second, and for each move the milliseconds until every plot showed it.
async (seconds, move) => {
  const plots = [...Bokeh.index.all_views()].filter((view) => view.repainted && view.is_displayed);
  const models = [...plots[0].model.document.all_models];
  const moves = [];
  const frames = [];

  // How many of the moves the latest draft holds. One that outlasts its turn holds those that it began with.
  let [drafted, begunWith, movesSent, worker] = [0, null, [], null];
  const onReply = ({ data }) => {
    if (data.type !== "reply") return;
    const [{ messages, status }, sent] = [JSON.parse(data.reply), movesSent.shift()];
    if (sent > drafted) begunWith ??= sent;
    if (!messages.some(({ sources }) => sources?.length)) return;
    const outdated = status.working && !status.restSeconds;
    [drafted, begunWith] = [outdated ? (begunWith ?? drafted) : sent, null];
  };
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    if (message.type === "turn") movesSent.push(moves.length);
    (worker = this).addEventListener("message", onReply);
    post.call(this, message);
  };

  let painted = new Map();
  const connections = plots.flatMap((plot) => {
    let fresh = false;
    const onPaint = () => {
      if (fresh) painted.set(plot, drafted);
      fresh = false;
    };
    const sources = new Set(plot.model.data_renderers.map(({ data_source }) => data_source));
    return [[plot.repainted, onPaint], ...[...sources].map(({ properties }) => [properties.data.change, () => (fresh = true)])];
  });
  for (const [signal, slot] of connections) signal.connect(slot);

  // A message that is posted in a frame's callback arrives once that frame is done.
  const { port1, port2 } = new MessageChannel();
  port2.onmessage = () => {
    if (painted.size) frames.push({ time: performance.now(), painted });
    painted = new Map();
  };
  // The hand goes on until the last move that counts has been drafted, lest the slowest be left out.
  const start = performance.now();
  let counted = Infinity;
  for (;;) {
    const now = await new Promise(requestAnimationFrame);
    if (now > start + 10000 || drafted >= counted + 1) break;
    if (now > frames[0]?.time + 1000 * seconds) counted = Math.min(counted, moves.length);
    move(models, moves.push(performance.now()) - 1);
    port1.postMessage(null);
  }
  const end = performance.now();
  port1.close();
  for (const [signal, slot] of connections) signal.disconnect(slot);
  Worker.prototype.postMessage = post;
  worker?.removeEventListener("message", onReply);

  // A plot should change if it did at any time in the drag. An update is complete when all such have.
  const due = new Set(frames.flatMap(({ painted }) => [...painted.keys()]));
  const [updates, waits, shown] = [[], [], new Map()];
  for (const { time, painted } of frames) {
    for (const [plot, held] of painted) shown.set(plot, held);
    if (shown.size < due.size) continue;
    updates.push(time);
    while (waits.length < Math.min(...shown.values())) waits.push(time - moves[waits.length]);
    shown.clear();
  }
  if (!updates.length) throw new Error("nothing was painted");
  return { rate: (1000 * (updates.length - 1)) / (end - updates[0]), waits: waits.slice(0, counted), plots: due.size };
}
