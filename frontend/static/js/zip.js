// Several files as one zip, without compression, so that a folder is one upload.

const UTF8_NAMES = 0x800;
const FIRST_DAY = 0x21;
const CRC = Uint32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

async function checksum(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let crc = ~0;
  for (let at = 0; at < bytes.length; at++) crc = CRC[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc;
}

// Numbers as little-endian bytes.
const short = (number) => [number & 255, (number >>> 8) & 255];
const long = (number) => [...short(number), ...short(number >>> 16)];
const bytes = (...fields) => Uint8Array.from(fields.flat());

export async function zipped(files) {
  const [members, directory] = [[], []];
  let offset = 0;
  for (const file of files) {
    const name = [...new TextEncoder().encode(file.webkitRelativePath || file.name)];
    const facts = [
      ...[20, UTF8_NAMES, 0, 0, FIRST_DAY].flatMap(short),
      ...[await checksum(file), file.size, file.size].flatMap(long),
      ...[name.length, 0].flatMap(short),
    ];
    const header = bytes(long(0x04034b50), facts, name);
    members.push(header, file);
    directory.push(bytes(long(0x02014b50), short(20), facts, [0, 0, 0].flatMap(short), long(0), long(offset), name));
    offset += header.length + file.size;
  }
  const listing = new Blob(directory);
  const end = bytes(long(0x06054b50), [0, 0, files.length, files.length].flatMap(short), long(listing.size), long(offset), short(0));
  return new Blob([...members, listing, end]);
}
