import { useQuery } from "@tanstack/react-query";
import { api, queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import type { ShareLink } from "@/lib/domain/share-link";

export type Links = {
  /** Left out until they have loaded. */
  links?: ShareLink[];
  error?: string;
  busy: boolean;
  /** Makes or revokes a link, lists the links again, and says whether the change worked. */
  change: (work: () => Promise<unknown>) => Promise<boolean | undefined>;
  revoke: (token: string) => void;
};

/** The open links of one run or experiment, or all links. With `kind`, only those of that kind. */
export function useLinks(subjectId?: string, kind?: ShareLink["kind"]): Links {
  const list = useQuery(queries.shares.list.queryOptions({ input: { subjectId } }));
  const { run, busy, error } = useOperation();
  const change: Links["change"] = (work) =>
    run(async () => {
      await work();
      return (await list.refetch()).isSuccess;
    });
  return {
    links: list.data?.filter((link) => !kind || link.kind === kind),
    error: error ?? list.error?.message,
    busy,
    change,
    revoke: (token) => change(() => api.shares.revoke({ token })),
  };
}
