import { testRule } from "@/test-support/lint-rule";

testRule("description-repeats-name", {
  valid: [["get_user: Get a user by email"], ["get_user"], ["get_user: Get user data"]],
  invalid: [
    [["get_user: Get user"], "warning: `get_user` has a description that only repeats its name"],
    [["sendEmail: Sends an email."], "note"],
    [["get_user: Fetches the user"], "warning"],
    [["mark_all_notifications_read: Mark all notifications as read"], "note"],
  ],
});
