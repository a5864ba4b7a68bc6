/** Nothing on a page may load from another site, talk to one, or be framed by one. */
export function securityHeaders(dev: boolean): Map<string, string> {
  const policy = [
    "default-src 'self'",
    // Next writes its data into inline scripts, and its development build evaluates code.
    `script-src 'self' 'unsafe-inline'${dev ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ];
  return new Map([
    ["content-security-policy", policy.join("; ")],
    ["cross-origin-resource-policy", "same-origin"],
    // A share link's address is its secret.
    ["referrer-policy", "same-origin"],
    ["x-content-type-options", "nosniff"],
    ["x-robots-tag", "noindex"],
  ]);
}
