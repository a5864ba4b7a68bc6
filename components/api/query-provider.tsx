"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

function createClient(): QueryClient {
  // The server is often on this machine, where it answers even when the browser is offline.
  const always = { networkMode: "always", retry: false } as const;
  return new QueryClient({
    defaultOptions: {
      // A screen that is opened again asks again, and never shows an old figure first.
      queries: { ...always, gcTime: 0, refetchOnWindowFocus: false },
      mutations: always,
    },
  });
}

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
