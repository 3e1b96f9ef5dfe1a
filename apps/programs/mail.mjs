// Nodemailer to smtp-server: STARTTLS, a login and an attachment.
import { text } from 'node:stream/consumers';
import nodemailer from 'nodemailer';
import { SMTPServer } from 'smtp-server';
import { listen } from '../loopback.mjs';

const smtp = new SMTPServer({
  disableReverseLookup: true,
  onAuth: ({ username }, _session, done) => done(null, { user: username }),
  async onData(stream, session, done) {
    const message = await text(stream);
    console.log(session.secure, session.user, message.match(/^Subject: .*/m)[0], message.length > 100_000);
    done();
  },
});
const { hostname, port } = new URL(await listen(smtp.server));

const transport = nodemailer.createTransport({
  host: hostname,
  port,
  auth: { user: 'billing', pass: 'secret' },
  tls: { rejectUnauthorized: false }, // The server's built-in certificate is self-signed.
});
const { accepted, response } = await transport.sendMail({
  from: 'billing@example.test',
  to: 'customer@example.test',
  subject: 'Reçu',
  attachments: [{ filename: 'receipt.bin', content: Buffer.alloc(100_000) }],
});
console.log(accepted, response);
smtp.close();
