// Loaded when the search is first opened, because it holds the text of every page.
import sections from "manual:sections";
import MiniSearch from "minisearch";

const MOST_RESULTS = 15;
const EXCERPT = { before: 40, length: 170 };

export interface Found {
  address: string;
  page: string;
  heading: string;
  excerpt: string;
}

const index = new MiniSearch<(typeof sections)[number]>({
  fields: ["page", "heading", "text"],
  storeFields: ["page", "heading", "text"],
  searchOptions: {
    boost: { heading: 4, page: 2 },
    boostDocument: (address: string) => (address.startsWith("index.html") ? 2 : 1),
    prefix: true,
  },
});
index.addAll(sections);

function excerptOf(text: string, term: string): string {
  const at = text.toLowerCase().indexOf(term);
  const start = at > EXCERPT.before ? text.lastIndexOf(" ", at - EXCERPT.before) + 1 : 0;
  const end = start + EXCERPT.length;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

const fuzzy = (term: string) => (term.length > 4 ? 1 : false);

/** The sections with every word as typed, or failing that with a typo, or failing that with any word. */
export function search(query: string): Found[] {
  let results = index.search(query, { combineWith: "AND" });
  if (results.length === 0) results = index.search(query, { combineWith: "AND", fuzzy });
  if (results.length === 0) results = index.search(query, { fuzzy });
  return results.slice(0, MOST_RESULTS).map(({ id, page, heading, text, terms }) => ({
    address: id,
    page,
    heading,
    excerpt: excerptOf(text, terms[0]),
  }));
}
