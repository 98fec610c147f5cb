// Builds the playground and the manual into web/dist. With "serve", also serves them.
import { ensurePackage, ensureSite } from "./lib/outputs.mjs";
import { viteConfig } from "./lib/site.mjs";

await ensurePackage();
await ensureSite();
if (process.argv[2] === "serve") {
  const { preview } = await import("vite");
  const server = await preview({
    configFile: viteConfig,
    preview: { port: Number(process.env.PORT ?? 4173) },
  });
  server.printUrls();
}
