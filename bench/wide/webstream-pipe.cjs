// Values through a TransformStream, piped and then iterated.
function doubled(count) {
  let i = 0;
  return new ReadableStream({ pull(controller) { if (i < count) controller.enqueue(i++); else controller.close(); } })
    .pipeThrough(new TransformStream({ transform(n, controller) { controller.enqueue(n * 2); } }));
}
(async () => {
  let sum = 0;
  await doubled(50000).pipeTo(new WritableStream({ write(n) { sum += n; } }));
  for await (const n of doubled(50000)) sum += n;
  console.log(sum);
})();
