import { testRule } from "@/test-support/lint-rule";

testRule("name-case", {
  valid: [
    ["get_user", "get_users"],
    ["get_user", "set_user"],
    ["天气", "时间"],
    ["get_v1", "get_v2"],
    ["+", "*"],
  ],
  invalid: [
    [["get_user", "getUser"], "warning: `get_user` and `getUser` differ only by letter case"],
    [["check_out", "checkout"], "separators"],
    [["port.tide", "port_tide", "PortTide"], "`port.tide`, `port_tide` and `PortTide`"],
    [["getHTTPStatus", "get-http-status"], "warning"],
  ],
});
