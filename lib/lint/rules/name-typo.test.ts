import { testRule } from "@/test-support/lint-rule";

testRule("name-typo", {
  valid: [
    ["get_tag", "set_tag"],
    ["star_repo", "unstar_repo"],
    ["encode_text", "decode_text"],
    ["import_data", "export_data"],
    ["draw_pie", "draw_pin"],
    ["get_cart", "get_card"],
    ["get_min", "get_max"],
    ["report_q1", "report_q2"],
    ["math_sin", "math_sinh"],
    ["increase_volume", "decrease_volume"],
    ["http_put", "http_post"],
    ["list_archive", "list_archived"],
    ["get_custmer", "list_customer"],
    ["get_plan: Get a plan", "get_plane: Get a plane"],
    ["get_form: Get a form", "get_forum: Get a forum"],
    ["get_attachment: Get an attachment", "get_attainment: Get the attainment"],
  ],
  invalid: [
    [
      ["get_customer", "get_custmer"],
      "warning: `get_customer` and `get_custmer` are spelled almost the same",
    ],
    [["receive_payment", "recieve_payment"], "warning"],
    [["get_user", "get_usr"], "warning"],
    [["list_files", "lsit_files"], "warning"],
    [["get_calendar", "getCalenders"], "warning"],
    [["send_mail: Send mail", "sent_mail: Send mail"], "warning"],
    [["find_restaurant", "find_resturaunt: Find a restaurant"], "warning"],
    [["set_colour: Set the colour", "set_color: Set the color"], "warning"],
    [["analyse_text: Analyse it", "analyze_text: Analyze it"], "warning"],
    [["get_contact: Get a contact", "get_contract: Get a contract"], "note"],
  ],
});
