import { once } from "node:events";
import { createServer } from "node:net";

interface TdsColumn {
  name: string;
  /** Its TYPE_INFO in [MS-TDS], in hexadecimal. */
  type: string;
}

const hex = (text: string) => Buffer.from(text.replaceAll(" ", ""), "hex");
const word = (value: number) => Buffer.from([value & 255, value >> 8]);
const shortText = (text: string) => Buffer.concat([Buffer.from([text.length]), Buffer.from(text, "utf16le")]);
const done = hex("fd 0000 0000 0000000000000000");
/** A version, and that encryption is not supported. */
const prelogin = hex("00 000b 0006  01 0011 0001  ff  10000000 0000  02");
const loginAccepted = Buffer.concat([hex("ad 0c00 01 74000004"), shortText("x"), hex("10000000"), done]);

function resultOf({ columns, rows }: { columns: TdsColumn[]; rows: string[][] }) {
  const described = columns.flatMap(({ name, type }) => [hex("00000000 0100"), hex(type), shortText(name)]);
  return Buffer.concat([
    hex("81"),
    word(columns.length),
    ...described,
    ...rows.map((row) => hex(`d1${row.join("")}`)),
    done,
  ]);
}

/**
 * Speaks just enough of SQL Server's protocol for the real driver to log in and read rows. It runs no SQL:
 * `answer` gives a batch's rows, each value as its bytes in hexadecimal.
 */
export async function startTds(answer: (sql: string) => Parameters<typeof resultOf>[0] | undefined) {
  const seen = { logins: 0, statements: [] as string[] };
  const server = createServer((socket) => {
    let pending = Buffer.alloc(0);

    // In small packets, so that values straddle them.
    function reply(bytes: Buffer) {
      for (let at = 0; at < bytes.length; at += 61) {
        const part = bytes.subarray(at, at + 61);
        socket.write(
          Buffer.concat([Buffer.from([4, Number(at + 61 >= bytes.length), 0, part.length + 8, 0, 0, 1, 0]), part]),
        );
      }
    }

    socket.on("error", () => {});
    socket.on("data", (chunk) => {
      pending = Buffer.concat([pending, chunk]);
      if (pending.length < 8 || pending.length < pending.readUInt16BE(2)) return;
      const [type, body] = [pending[0], pending.subarray(8)];
      pending = Buffer.alloc(0);
      if (type === 0x12) return reply(prelogin);
      if (type === 0x10) {
        seen.logins++;
        return reply(loginAccepted);
      }
      const sql = body.subarray(body.readUInt32LE()).toString("utf16le");
      seen.statements.push(sql);
      const result = answer(sql);
      reply(result ? resultOf(result) : done);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: server.address().port, seen, stop: () => server.close() };
}
