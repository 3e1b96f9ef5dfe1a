// archiver, yauzl and pngjs: file formats that subclass zlib's streams, or drive their handles.
import { on } from 'node:events';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { ZipArchive } from 'archiver';
import { PNG } from 'pngjs';
import yauzl from 'yauzl';

const rows = Array.from({ length: 5000 }, (_, i) => `row ${i}\n`);
const archive = new ZipArchive();
archive.append('hello '.repeat(100), { name: 'grüße.txt' });
archive.append('kept as it is', { name: 'stored.txt', store: true });
archive.append(Readable.from(rows, { objectMode: false }), { name: 'rows.log' });
const [zipped] = await Promise.all([buffer(archive), archive.finalize()]);

const zip = await promisify(yauzl.fromBuffer)(zipped, { lazyEntries: true });
const entries = on(zip, 'entry', { close: ['end'] });
zip.readEntry();
for await (const [entry] of entries) {
  const data = await buffer(await promisify(zip.openReadStream).call(zip, entry));
  console.log(entry.fileName, data.length, 'checksum matches:', crc32(data) === entry.crc32);
  zip.readEntry();
}

const image = new PNG({ width: 120, height: 90 });
image.data.forEach((_, i) => { image.data[i] = i * 7; });
const decoded = PNG.sync.read(PNG.sync.write(image));
console.log(decoded.width, decoded.height, 'same pixels:', decoded.data.equals(image.data));
