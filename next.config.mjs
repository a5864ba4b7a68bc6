/** @type {import("next").NextConfig} */
export default {
  agentRules: false,
  devIndicators: false,
  poweredByHeader: false,
  // `npm run types` checks them, once.
  typescript: { ignoreBuildErrors: true },
  experimental: { serverActions: { bodySizeLimit: "32mb" } },
};
