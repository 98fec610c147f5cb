declare module "manual:sections" {
  /** `id` is the section's address. */
  const sections: { id: string; page: string; heading: string; text: string }[];
  export default sections;
}

// Eleventy has no declarations. This is the part of it that the manual uses.
declare module "@11ty/eleventy" {
  interface Config {
    addTemplate(path: string, template: { render(): string }, data: { permalink: string }): void;
  }
  export default class Eleventy {
    constructor(
      input: string,
      output: string,
      options: { quietMode: boolean; configPath: false; config(config: Config): void },
    );
    disableLogger(): void;
    write(): Promise<unknown>;
  }
}
