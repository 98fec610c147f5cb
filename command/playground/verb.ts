import { once } from "node:events";
import { existsSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { TableError } from "../../workbench/table/table";
import type { Flags, Verb } from "../options/flags";
import { refusal } from "../terminal/failure";
import { print } from "../terminal/streams";
import { siteServer } from "./server";

const LOOPBACK = "127.0.0.1";
const PORT = 4173;

async function run(flags: Flags): Promise<void> {
  const port = flags.whole("port", 0, 65_535) ?? PORT;
  // From dist/command, where this is bundled.
  const folder = fileURLToPath(new URL("../../web/dist", import.meta.url));
  if (!existsSync(join(folder, "index.html")))
    throw new TableError(
      "This copy of Coverset has no built site. In a clone, run npm run build:web.",
    );
  const server = siteServer(folder).listen(port, LOOPBACK);
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw refusal(`use port ${port}`, error);
    throw new TableError(
      `Port ${port} is in use. Pass --port with another, or --port 0 for any free one.`,
    );
  });
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  const manual = `${url}manual/`;
  await print(
    flags.has("json")
      ? `${JSON.stringify({ url, manual })}\n`
      : `Playground: ${url}\nManual:     ${manual}\nOnly this machine can reach them. Press Ctrl+C to stop.\n`,
  );
}

export const verb: Verb = {
  name: "playground",
  operands: [],
  about: "Serves the playground and the manual to this machine alone, until you stop it.",
  flags: {
    Server: {
      port: { short: "p", value: "N", about: `The port, or 0 for any free one (default: ${PORT})` },
      json: { about: "Print the addresses as JSON" },
    },
  },
  run,
};
