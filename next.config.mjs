/** @type {import("next").NextConfig} */
export default {
  agentRules: false,
  // lib/server/http compresses, and only where the network is slower than compressing.
  compress: false,
  devIndicators: false,
  // Every chat's preview fetcher finds a link's title in the head, not only those that Next knows.
  htmlLimitedBots: /./,
  poweredByHeader: false,
  // Browsers ask for this while a change of page has taken the icon link away.
  rewrites: async () => [{ source: "/favicon.ico", destination: "/icon.svg" }],
  // `npm run types` checks them, once.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    // Loading every route at once delays the first page, and holds memory for pages never opened.
    preloadEntriesOnStart: false,
    serverActions: { bodySizeLimit: "32mb" },
  },
};
