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
    prefix: true,
    fuzzy: (term) => (term.length > 4 ? 1 : false),
  },
});
index.addAll(sections);

function excerptOf(text: string, term: string): string {
  const at = text.toLowerCase().indexOf(term);
  const start = at > EXCERPT.before ? text.lastIndexOf(" ", at - EXCERPT.before) + 1 : 0;
  const end = start + EXCERPT.length;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

/** The sections with every word, or failing that with any. */
export function search(query: string): Found[] {
  const withAll = index.search(query, { combineWith: "AND" });
  const results = withAll.length > 0 ? withAll : index.search(query);
  return results.slice(0, MOST_RESULTS).map(({ id, page, heading, text, terms }) => ({
    address: id,
    page,
    heading,
    excerpt: excerptOf(text, terms[0]),
  }));
}
