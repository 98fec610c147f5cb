// Builds the playground and the manual into web/dist. With "serve", also serves them.
import { buildPackage } from "./lib/package.mjs";
import { buildSite, viteConfig } from "./lib/site.mjs";

await buildPackage();
await buildSite();
if (process.argv[2] === "serve") {
  const { preview } = await import("vite");
  const server = await preview({
    configFile: viteConfig,
    preview: { port: Number(process.env.PORT ?? 4173) },
  });
  server.printUrls();
}
