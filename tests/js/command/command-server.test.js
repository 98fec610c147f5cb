import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { siteServer } from "../../../command/playground/server";
import { folderWith } from "../../support/command.js";

test("the server gives the files of its folder, and no others", async () => {
  const folder = folderWith({ "outside.txt": "outside" });
  mkdirSync(join(folder.path, "site/manual"), { recursive: true });
  folder.write("site/index.html", "top");
  folder.write("site/manual/index.html", "manual");
  folder.write("site/a b.js", "script");
  symlinkSync("../outside.txt", join(folder.path, "site/link.txt"));
  const server = siteServer(join(folder.path, "site")).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  // Unlike fetch, this sends a path as it is written.
  const ask = async (path) => {
    const request = get({ host: "127.0.0.1", port: server.address().port, path, agent: false });
    const [response] = await once(request, "response");
    const { location, "content-type": type } = response.headers;
    return [response.statusCode, location ?? type, await text(response)];
  };
  expect(await ask("/?x=1")).toEqual([200, "text/html; charset=utf-8", "top"]);
  expect(await ask("/a%20b.js")).toEqual([200, "text/javascript; charset=utf-8", "script"]);
  expect(await ask("/manual")).toEqual([302, "/manual/", ""]);
  expect((await ask("/manual/"))[2]).toBe("manual");
  for (const path of ["/../outside.txt", "/%2e%2e/outside.txt", "/link.txt", "/%", "/%00"])
    expect((await ask(path))[0], path).toBe(404);
});
