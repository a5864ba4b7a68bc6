export { Revoked as default } from "@/components/share/revoked";
