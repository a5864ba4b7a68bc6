import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../scripts/programs.mjs";

const NGINX = findProgram(["nginx"], ["/usr/sbin"]);
const GUIDE = new URL("../docs/team.md", import.meta.url);

export const hasNginx = NGINX !== undefined;

/** nginx on loopback with a certificate of its own, set up as the team's guide says. */
export function startTlsProxy(port: number, upstream: string) {
  const folder = mkdtempSync(join(tmpdir(), "whetstone-nginx-"));
  // Started by root, nginx works as another user.
  chmodSync(folder, 0o755);
  const request =
    "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });
  const [, location] = readFileSync(GUIDE, "utf8").match(/```nginx\n([^`]+)```/);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; pid nginx.pid; events {}
    http {
      access_log off;
      ${temporary.map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
      server {
        listen 127.0.0.1:${port} ssl;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;
        ${location.replace("http://127.0.0.1:3000", upstream)}
      }
    }`,
  );
  const child = spawn(NGINX, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
    stdio: "inherit",
  });
  const exited = once(child, "close");
  return {
    certificate: readFileSync(join(folder, "cert.pem"), "utf8"),
    async close() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
