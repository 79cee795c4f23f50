// Texts are kept in compressed chunks. A chunk is unpacked when one of its texts is first shown.
const chunks = new Map();
let places = [];

function chunk(name) {
  if (!chunks.has(name)) {
    const letters = atob(document.getElementById(`chunk-${name}`).textContent);
    const bytes = new Uint8Array(letters.length);
    for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    chunks.set(name, new Response(stream).arrayBuffer());
  }
  return chunks.get(name);
}

async function storedBytes(number) {
  const [name, start, size] = places[number];
  return new Uint8Array(await chunk(name), start, size);
}

const parsed = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
const storedValue = async (number) => (isContent(number) ? parsed(await storedBytes(number)) : null);

async function storedItems() {
  const index = parsed(await chunk("index"));
  places = index.places;
  return index.items;
}
