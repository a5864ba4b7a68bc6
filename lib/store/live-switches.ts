import type { Database } from "./database/tables";

/** Whether each project's live edits are on. */
export type LiveSwitches = {
  isOn: (projectId: string) => Promise<boolean>;
  set: (projectId: string, isOn: boolean) => Promise<void>;
};

export function createLiveSwitches(db: Database): LiveSwitches {
  return {
    async isOn(projectId) {
      const query = db.selectFrom("live_projects").selectAll().where("project_id", "=", projectId);
      return (await query.executeTakeFirst()) !== undefined;
    },
    async set(projectId, isOn) {
      const query = isOn
        ? db
            .insertInto("live_projects")
            .values({ project_id: projectId })
            .onConflict((conflict) => conflict.doNothing())
        : db.deleteFrom("live_projects").where("project_id", "=", projectId);
      await query.execute();
    },
  };
}
