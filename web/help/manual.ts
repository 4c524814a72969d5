import { type UseQueryResult, useQuery } from "@tanstack/react-query";

/** The build writes it beside the pages. */
interface Contents {
  version: string;
  pages: { file: string; title: string }[];
}

/** For someone new, these come first, in this order. */
const firstPages = [
  "tutorial.md",
  "editor.md",
  "properties.md",
  "transformations.md",
  "orchestrations.md",
  "variables.md",
];

export async function readDoc(file: string): Promise<Response> {
  const response = await fetch(`/docs/${file}`);
  if (!response.ok) throw new Error("The manual is missing from this installation. Build it with `npm run build`.");
  return response;
}

export function useContents(): UseQueryResult<Contents> {
  return useQuery({
    queryKey: ["manual"],
    queryFn: async () => {
      const { version, pages }: Contents = await (await readDoc("index.json")).json();
      const rank = (file: string): number => [...firstPages, file].indexOf(file);
      return {
        version,
        pages: pages.toSorted((a, b) => rank(a.file) - rank(b.file) || a.title.localeCompare(b.title)),
      };
    },
    staleTime: "static",
  });
}

export function manualUrl(file: string, hash = ""): string {
  return `/manual?page=${file.replace(/\.md$/, "")}${hash}`;
}
