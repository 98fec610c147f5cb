const withoutCode = (markdown) => markdown.replace(/^```.*?^```/gms, "");

/** Where a page's links lead, except those to other sites. */
export const linksOf = (markdown) =>
  [...withoutCode(markdown).matchAll(/\]\((?!https?:)([^)\s]+)/g)].map((match) => match[1]);

/** The anchors that GitHub gives a page's headings. A repeated one gets -1, -2 and so on. */
export function anchorsOf(markdown) {
  const slugs = [...withoutCode(markdown).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .replace(/\]\([^)]*\)/g, "")
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, i) => {
    const repeats = slugs.slice(0, i).filter((earlier) => earlier === slug).length;
    return repeats ? `${slug}-${repeats}` : slug;
  });
}
