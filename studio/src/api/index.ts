/** Calls to the server. Their names and types are generated from `tieout.studio.routes`. */
import { keepPreviousData, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { toast } from "../ui/toasts";
import type { Api } from "./schema";

export type * from "./schema";
export type Name = keyof Api;
export type Args<N extends Name> = Api[N]["args"];
export type Result<N extends Name> = Api[N]["result"];

// The server is usually on this machine, so the browser's being offline is no reason to wait.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** The address of a call that returns a `Download`. */
export function fileUrl<N extends Name>(name: N, args: Args<N>): string {
  return `/api/${name}?args=${encodeURIComponent(JSON.stringify(args))}`;
}

export async function call<N extends Name>(name: N, args: Args<N>, upload?: Blob) {
  const reply = await fetch(upload ? fileUrl(name, args) : `/api/${name}`, {
    method: "POST",
    headers: { "X-Tieout": "1" },
    body: upload ?? JSON.stringify(args),
  }).catch(() => {
    throw new Error("The studio does not answer. Start it again with `tieout studio`.");
  });
  if (reply.ok) return (await reply.json()) as Result<N>;
  const isJson = reply.headers.get("content-type") === "application/json";
  throw new Error(isJson ? (await reply.json()).error : await reply.text());
}

export function queryOf<N extends Name>(name: N, args: Args<N>) {
  return { queryKey: [name, args], queryFn: () => call(name, args) };
}

interface Reading<T> {
  /** Milliseconds until it is read again, or false to stop. */
  poll?: (data: T) => number | false;
  /** Show the last answer while the next loads. */
  keep?: boolean;
  /** The answer to these arguments never changes. */
  fixed?: boolean;
}

/** Reads. With null for arguments it waits. */
export function useApi<N extends Name>(
  name: N,
  args: Args<N> | null,
  { poll, keep, fixed }: Reading<Result<N>> = {},
) {
  return useQuery<Result<N>>({
    ...queryOf(name, args as Args<N>),
    enabled: args !== null,
    staleTime: fixed ? "static" : 0,
    placeholderData: keep ? keepPreviousData : undefined,
    refetchInterval: ({ state }) => (poll && state.data !== undefined ? poll(state.data) : false),
  });
}

/** Changes something, then reads what is shown again. An error is a toast unless `quiet`. */
export function useAction<N extends Name>(
  name: N,
  { onDone, quiet }: { onDone?: (result: Result<N>) => void; quiet?: boolean } = {},
) {
  return useMutation({
    mutationFn: (args: Args<N>) => call(name, args),
    onSuccess: (result) => onDone?.(result),
    onError: (error) => quiet || toast(error.message, "bad"),
    onSettled: () => void queries.invalidateQueries(),
  });
}
